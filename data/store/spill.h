/* A spill keeps data in a temporary file, so that a large study needs no memory for it. The file is mapped,
 * and so the data is still read through ordinary pointers, which last as long as the spill. The file has no
 * name, and disappears with the process. It lies in the folder TMPDIR, or else in /var/tmp, because /tmp is
 * often itself kept in memory. Threads may share a spill. */
#ifndef DATA_STORE_SPILL_H
#define DATA_STORE_SPILL_H

#include <stddef.h>

typedef struct Spill Spill;

Spill *spill_new(void);
void spill_free(Spill *spill);

/* Gives the address of a copy. It gives NULL if the file cannot be made or written, as when the disk is full.
 */
void *spill_put(Spill *spill, const void *data, size_t size);

/* Says that this data is about to be read. After every few megabytes the spill hands back the pages that
 * reading has brought into memory. Data that is read without this call is just as valid. */
void spill_will_read(Spill *spill, const void *data, size_t size);

#endif
