#include "data/base/pool.h"

#include <assert.h>
#include <stdint.h>

enum { CHUNK_RECORDS = 128 };

void pool_init(Pool *pool, Guard *guard, size_t size)
{
    *pool = (Pool){.size = (size + 7) & ~(size_t)7, .guard = guard};
}

void pool_reset(Pool *pool)
{
    pool->spare = NULL;
    pool->made = 0;
}

void *pool_at(const Pool *pool, size_t number)
{
    assert(number < pool->made);
    return pool->chunks.items[number / CHUNK_RECORDS] + number % CHUNK_RECORDS * pool->size;
}

NOT_INLINED void *pool_extend(Pool *pool)
{
    if (pool->made == (size_t)pool->chunks.count * CHUNK_RECORDS) {
        char *chunk = guard_alloc(pool->guard, CHUNK_RECORDS * pool->size + CACHE_LINE);
        chunk += -(uintptr_t)chunk % CACHE_LINE;
        STACK_PUSH(pool->guard, pool->chunks) = chunk;
    }
    return pool_at(pool, pool->made++);
}
