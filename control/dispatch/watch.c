#include "control/dispatch/watch.h"

#include "control/dispatch/wait_class.h"

#include <assert.h>

static Watch **link_to(const Watch *watch)
{
    return watch->parent ? &watch->parent->children[watch->parent->children[1] == watch] : watch->root;
}

/* Says whether the least threshold below it has changed. */
static bool refresh(Watch *watch)
{
    double least = watch->threshold;
    for (int side = 0; side < 2; side++)
        if (watch->children[side] && watch->children[side]->least < least)
            least = watch->children[side]->least;
    const bool changed = least != watch->least;
    watch->least = least;
    return changed;
}

/* Turns the tree so that `watch` takes its parent's place. */
static void rotate_up(Watch *watch)
{
    assert(watch->parent && *link_to(watch) == watch);
    Watch *parent = watch->parent;
    const int side = parent->children[1] == watch;
    *link_to(parent) = watch;
    watch->parent = parent->parent;
    parent->children[side] = watch->children[!side];
    if (parent->children[side])
        parent->children[side]->parent = parent;
    watch->children[!side] = parent;
    parent->parent = watch;
    watch->least = parent->least;
    refresh(parent);
}

static NOT_INLINED void insert_below(Watch *watch)
{
    Watch **link = watch->root;
    while (*link) {
        Watch *parent = watch->parent = *link;
        parent->least = watch->threshold < parent->least ? watch->threshold : parent->least;
        link = &parent->children[!rank_before(&watch->wait_class->rank, &parent->wait_class->rank)];
    }
    *link = watch;
    while (watch->parent && watch->weight > watch->parent->weight)
        rotate_up(watch);
}

void watch_insert(Watch *watch)
{
    assert(watch->root && watch->wait_class->head);
    watch->parent = watch->children[0] = watch->children[1] = NULL;
    watch->least = watch->threshold;
    if (*watch->root)
        insert_below(watch);
    else
        *watch->root = watch;
}

static NOT_INLINED void remove_among_others(const Watch *watch)
{
    while (watch->children[0] && watch->children[1])
        rotate_up(watch->children[watch->children[1]->weight > watch->children[0]->weight]);
    Watch *heir = watch->children[watch->children[1] != NULL];
    *link_to(watch) = heir;
    if (heir)
        heir->parent = watch->parent;
    for (Watch *above = watch->parent; above && refresh(above); above = above->parent)
        continue;
}

void watch_remove(const Watch *watch)
{
    assert(*link_to(watch) == watch);
    assert(watch->least <= watch->threshold);
    if (watch_is_alone(watch))
        *watch->root = NULL;
    else
        remove_among_others(watch);
}
