#include "data/base/arena.h"

#include <glib.h>
#include <stdalign.h>
#include <string.h>

/* Each block is twice as large as the last, up to a limit, so a small arena is cheap. */
enum { FIRST_BLOCK_BYTES = 1024, BLOCK_BYTES = 32 * 1024 };

struct Arena {
    GPtrArray *blocks;
    char *next;
    size_t left, block_size;
};

Arena *arena_new(void)
{
    Arena *arena = g_new0(Arena, 1);
    arena->blocks = g_ptr_array_new_with_free_func(g_free);
    return arena;
}

void arena_free(Arena *arena)
{
    if (!arena)
        return;
    g_ptr_array_unref(arena->blocks);
    g_free(arena);
}

static char *add_block(Arena *arena, size_t size)
{
    char *block = g_malloc0(size);
    g_ptr_array_add(arena->blocks, block);
    return block;
}

void *arena_alloc(Arena *arena, size_t size)
{
    size = (MAX(size, 1) + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (size > BLOCK_BYTES / 4)
        return add_block(arena, size);
    if (size > arena->left) {
        arena->block_size = CLAMP(2 * MAX(arena->block_size, size), FIRST_BLOCK_BYTES, BLOCK_BYTES);
        arena->next = add_block(arena, arena->block_size);
        arena->left = arena->block_size;
    }
    arena->next += size;
    arena->left -= size;
    return arena->next - size;
}

void *arena_copy(Arena *arena, const void *from, size_t size)
{
    void *copy = arena_alloc(arena, size);
    if (size)
        memcpy(copy, from, size);
    return copy;
}

char *arena_text(Arena *arena, const char *text)
{
    return arena_copy(arena, text, strlen(text) + 1);
}

char *arena_printf(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return arena_text(arena, text);
}

void *arena_grow(Arena *arena, void *items, int count, size_t size)
{
    /* The capacity is not stored: it is the count rounded up to a power of two. */
    if (count & (count - 1))
        return items;
    void *larger = arena_alloc(arena, (size_t)MAX(1, 2 * count) * size);
    if (count)
        memcpy(larger, items, (size_t)count * size);
    return larger;
}
