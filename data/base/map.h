/* A hash table that finds records by a 64-bit key, for use inside a run. It uses linear probing, so at least
 * one entry must always be empty. GLib's table is not used because it aborts when memory runs out, and calls
 * a hash function for every look-up. */
#ifndef DATA_BASE_MAP_H
#define DATA_BASE_MAP_H

#include "data/base/pool.h"

#include <stdint.h>

typedef struct {
    uint64_t key;
    void *record; /* NULL in an empty entry */
} MapEntry;

typedef struct {
    MapEntry *entries;
    size_t mask, count;
    Pool records;
} Map;

void map_init(Map *map, Guard *guard, size_t record_size);
void map_reset(Map *map);

static inline size_t map_home(const Map *map, uint64_t key)
{
    return (size_t)((key ^ key >> 29) * 0x9e3779b97f4a7c15U >> 32) & map->mask;
}

static inline void *map_find(const Map *map, uint64_t key)
{
    size_t at = map_home(map, key);
    while (map->entries[at].record && map->entries[at].key != key)
        at = (at + 1) & map->mask;
    return map->entries[at].record;
}

/* Adds a zeroed record under a key that the map does not have yet. Records never move. */
void *map_add(Map *map, uint64_t key) __attribute__((returns_nonnull));

static inline void *map_obtain(Map *map, uint64_t key)
{
    void *record = map_find(map, key);
    return record ? record : map_add(map, key);
}

void map_remove(Map *map, uint64_t key);

/* Puts a record under another key, which the map does not have yet. */
void map_rekey(Map *map, uint64_t key, uint64_t new_key);

typedef STACK(MapEntry) MapEntries;

void map_entries_sort(MapEntries *entries);

/* Fills `entries` with all the entries of the map, in order of rising key. */
void map_sorted(const Map *map, MapEntries *entries);

#endif
