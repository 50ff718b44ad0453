/* Numbers as text, for output with millions of them. These functions give what printf would, whatever the
 * locale, in a small part of its time. Each writes at `to`, adds no terminating zero, and gives the end of
 * what it wrote. */
#ifndef DATA_BASE_DIGITS_H
#define DATA_BASE_DIGITS_H

#include <stdint.h>

/* No function writes more bytes than this. */
enum { DIGITS_ROOM = 32 };

char *digits_of_integer(char *to, int64_t value);

/* Ten significant digits of a finite number, as "%.10g" gives them. Zero has no sign. */
char *digits_of_number(char *to, double value);

#endif
