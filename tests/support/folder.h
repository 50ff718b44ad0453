/* A temporary folder for one test, and the program run on it. Whatever goes wrong fails the test. */
#ifndef TESTS_SUPPORT_FOLDER_H
#define TESTS_SUPPORT_FOLDER_H

#include <stdbool.h>

/* It owns every string that the functions below return. */
typedef struct Folder Folder;

Folder *folder_new(void);
void folder_free(Folder *folder); /* and removes it, with all that is in it */

/* The same as cmocka fixtures: `Folder *folder = *state;`. */
int folder_setup(void **state);
int folder_teardown(void **state);
#define folder_test(test) cmocka_unit_test_setup_teardown(test, folder_setup, folder_teardown)

/* `name` is relative to the folder, and "" is the folder itself. The path is absolute. */
const char *folder_path(Folder *folder, const char *name);
bool folder_has(Folder *folder, const char *name);
const char *folder_read(Folder *folder, const char *name);

/* Replaces any earlier file, and makes the sub-folders that `name` needs. */
void folder_write(Folder *folder, const char *name, const char *text);
void folder_write_bytes(Folder *folder, const char *name, const void *bytes, long size);

/* The absolute path of a file of the repository, such as "data/models/hump_yard". */
const char *folder_repository_path(Folder *folder, const char *name);

typedef struct {
    int status; /* the exit code, or 128 plus the signal that ended it */
    const char *out, *err;
} Finished;

/* Runs $ISTRA in the folder. The arguments are split as a shell would split them, with no expansion:
 * `folder_run(folder, "run yard --set 'crews = %d'", 3)`. */
Finished folder_run(Folder *folder, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
