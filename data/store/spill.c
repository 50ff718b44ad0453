#include "data/store/spill.h"

#include <fcntl.h>
#include <glib.h>
#include <pthread.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>

/* The file is mapped in windows of at least WINDOW_BYTES. A read also brings in pages around the data. */
enum { WINDOW_BYTES = 64 << 20, RESIDENT_BYTES = 8 << 20, AROUND_BYTES = 64 << 10 };

typedef struct {
    char *memory;
    size_t offset, size, used;
} SpillWindow;

struct Spill {
    int file; /* -1 if it could not be made */
    pthread_mutex_t lock;
    GArray *windows;
    size_t resident;
    const void *_Atomic last_read;
};

Spill *spill_new(void)
{
    const char *folder = g_getenv("TMPDIR");
    g_autofree char *path = g_build_filename(folder && *folder ? folder : "/var/tmp", "istra-XXXXXX", NULL);
    Spill *spill = g_new0(Spill, 1);
    spill->file = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);
    if (spill->file >= 0)
        unlink(path);
    spill->windows = g_array_new(FALSE, FALSE, sizeof(SpillWindow));
    pthread_mutex_init(&spill->lock, NULL);
    return spill;
}

static SpillWindow *window_at(const Spill *spill, guint index)
{
    return &g_array_index(spill->windows, SpillWindow, index);
}

void spill_free(Spill *spill)
{
    if (!spill)
        return;
    for (guint i = 0; i < spill->windows->len; i++)
        munmap(window_at(spill, i)->memory, window_at(spill, i)->size);
    if (spill->file >= 0)
        close(spill->file);
    g_array_unref(spill->windows);
    pthread_mutex_destroy(&spill->lock);
    g_free(spill);
}

static SpillWindow *window_with_room(Spill *spill, size_t size)
{
    SpillWindow *last = spill->windows->len ? window_at(spill, spill->windows->len - 1) : NULL;
    if (last && last->used + size <= last->size)
        return last;
    SpillWindow next = {.offset = last ? last->offset + last->size : 0,
                        .size = (size / WINDOW_BYTES + 1) * WINDOW_BYTES};
    next.memory = mmap(NULL, next.size, PROT_READ | PROT_WRITE, MAP_SHARED, spill->file, (off_t)next.offset);
    if (next.memory == MAP_FAILED)
        return NULL;
    g_array_append_val(spill->windows, next);
    return window_at(spill, spill->windows->len - 1);
}

/* The data goes in through the file. Through the mapping, a full disk would end the process. */
void *spill_put(Spill *spill, const void *data, size_t size)
{
    const size_t room = (size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    void *copy = NULL;
    pthread_mutex_lock(&spill->lock);
    SpillWindow *window = spill->file < 0 ? NULL : window_with_room(spill, room);
    if (window && pwrite(spill->file, data, size, (off_t)(window->offset + window->used)) == (ssize_t)size) {
        copy = window->memory + window->used;
        window->used += room;
    }
    pthread_mutex_unlock(&spill->lock);
    return copy;
}

void spill_will_read(Spill *spill, const void *data, size_t size)
{
    if (atomic_load_explicit(&spill->last_read, memory_order_relaxed) == data)
        return;
    atomic_store_explicit(&spill->last_read, data, memory_order_relaxed);
    pthread_mutex_lock(&spill->lock);
    if (spill->resident >= RESIDENT_BYTES) {
        for (guint i = 0; i < spill->windows->len; i++)
            madvise(window_at(spill, i)->memory, window_at(spill, i)->size, MADV_DONTNEED);
        spill->resident = 0;
    }
    spill->resident += size + AROUND_BYTES;
    pthread_mutex_unlock(&spill->lock);
}
