/* A watch says that a wait class waits for one slot of the state to reach a threshold. The watches of one
 * slot and kind form a treap (Seidel and Aragon) in the order of the classes' ranks. Each node knows the
 * least threshold in its subtree, so the first class that a value satisfies is found without looking at
 * the others. When the rank of a class changes, its gates must be taken out and put in again. */
#ifndef CONTROL_DISPATCH_WATCH_H
#define CONTROL_DISPATCH_WATCH_H

#include "operations/model/rank.h"

typedef struct Watch {
    struct Watch *next; /* of the same wait class */
    struct Watch *parent, *children[2];
    struct Watch **root;
    struct WaitClass *wait_class;
    double threshold, least;
    int slot;
    uint32_t weight : 30; /* random: keeps the tree shallow */
    uint32_t kind : 2;    /* a TestKind */
} Watch;

/* The caller sets `root`, `wait_class`, `threshold` and `weight` first. */
void watch_insert(Watch *watch);

/* This is quicker, where the order does not matter and all the thresholds of the tree are equal. A tree that
 * is built only in this way is a list along `children[1]`. */
static inline void watch_push(Watch *watch)
{
    Watch *below = *watch->root;
    watch->parent = watch->children[0] = NULL;
    watch->children[1] = below;
    watch->least = watch->threshold;
    if (below)
        below->parent = watch;
    *watch->root = watch;
}

void watch_remove(const Watch *watch);

static inline bool watch_is_alone(const Watch *watch)
{
    return !((uintptr_t)watch->parent | (uintptr_t)watch->children[0] | (uintptr_t)watch->children[1]);
}

/* Gives the first watch whose threshold is at most `supply`, or NULL. */
static inline Watch *watch_first(Watch *tree, double supply)
{
    if (!tree || tree->least > supply)
        return NULL;
    for (;;) {
        if (tree->children[0] && tree->children[0]->least <= supply)
            tree = tree->children[0];
        else if (tree->threshold <= supply)
            return tree;
        else
            tree = tree->children[1];
    }
}

#endif
