#include "data/base/map.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 16 };

void map_init(Map *map, Guard *guard, size_t record_size)
{
    *map = (Map){.entries = GUARD_NEW(guard, MapEntry, FIRST_CAPACITY), .mask = FIRST_CAPACITY - 1};
    pool_init(&map->records, guard, record_size);
}

void map_reset(Map *map)
{
    if (map->count)
        memset(map->entries, 0, (map->mask + 1) * sizeof(MapEntry));
    map->count = 0;
    pool_reset(&map->records);
}

static void place(Map *map, MapEntry entry)
{
    size_t at = map_home(map, entry.key);
    while (map->entries[at].record)
        at = (at + 1) & map->mask;
    map->entries[at] = entry;
}

static void enlarge(Map *map)
{
    MapEntry *old = map->entries;
    const size_t capacity = map->mask + 1;
    map->entries = GUARD_NEW(map->records.guard, MapEntry, 2 * capacity);
    map->mask = 2 * capacity - 1;
    for (size_t i = 0; i < capacity; i++)
        if (old[i].record)
            place(map, old[i]);
    guard_release(old);
}

NOT_INLINED void *map_add(Map *map, uint64_t key)
{
    assert(!map_find(map, key));
    if (2 * map->count > map->mask)
        enlarge(map);
    void *record = memset(pool_take(&map->records), 0, map->records.size);
    place(map, (MapEntry){key, record});
    map->count++;
    return record;
}

/* Takes out an entry, and gives its record. */
static void *take_out(Map *map, uint64_t key)
{
    MapEntry *entries = map->entries;
    size_t hole = map_home(map, key);
    while (entries[hole].key != key)
        hole = (hole + 1) & map->mask;
    void *record = entries[hole].record;
    /* Close the gap with each later entry that had to pass it. */
    for (size_t at = (hole + 1) & map->mask; entries[at].record; at = (at + 1) & map->mask) {
        if (((at - map_home(map, entries[at].key)) & map->mask) >= ((at - hole) & map->mask)) {
            entries[hole] = entries[at];
            hole = at;
        }
    }
    entries[hole].record = NULL;
    return record;
}

void map_remove(Map *map, uint64_t key)
{
    pool_give(&map->records, take_out(map, key));
    map->count--;
}

void map_rekey(Map *map, uint64_t key, uint64_t new_key)
{
    assert(!map_find(map, new_key));
    place(map, (MapEntry){new_key, take_out(map, key)});
}

static int compare_keys(const void *first, const void *second)
{
    const MapEntry *a = first, *b = second;
    return (a->key > b->key) - (a->key < b->key);
}

void map_entries_sort(MapEntries *entries)
{
    /* Every replication sorts several short lists, and for those qsort costs more than the sorting. */
    enum { SHORT_LIST = 48 };
    MapEntry *items = entries->items;
    if (entries->count > SHORT_LIST) {
        qsort(items, (size_t)entries->count, sizeof(MapEntry), compare_keys);
        return;
    }
    for (int i = 1; i < entries->count; i++) {
        const MapEntry entry = items[i];
        int at = i;
        for (; at && items[at - 1].key > entry.key; at--)
            items[at] = items[at - 1];
        items[at] = entry;
    }
}

void map_sorted(const Map *map, MapEntries *entries)
{
    entries->count = 0;
    for (size_t i = 0; (size_t)entries->count < map->count; i++)
        if (map->entries[i].record)
            STACK_PUSH(map->records.guard, *entries) = map->entries[i];
    map_entries_sort(entries);
}
