/* A short list of quoted names for a message. It owns no memory, so a failing run may leave it behind. */
#ifndef CONTROL_ROLL_H
#define CONTROL_ROLL_H

#include <stdbool.h>

/* Start from {0}. */
typedef struct {
    char text[400]; /* `"a", "b", ...` */
    bool full;
} Roll;

/* A name that is there already is not added again. */
void roll_add(Roll *roll, const char *name);

#endif
