#include "tests/support/folder.h"

#include "tests/support/test.h"

#include <glib.h>
#include <glib/gstdio.h>
#include <sys/wait.h>

struct Folder {
    char *path;
    GPtrArray *strings;
};

static const char *keep(Folder *folder, char *text)
{
    g_ptr_array_add(folder->strings, text);
    return text;
}

Folder *folder_new(void)
{
    Folder *folder = g_new0(Folder, 1);
    folder->path = g_dir_make_tmp("istra-test-XXXXXX", NULL);
    folder->strings = g_ptr_array_new_with_free_func(g_free);
    assert_non_null(folder->path);
    return folder;
}

static void remove_tree(const char *path)
{
    if (g_remove(path) == 0)
        return;
    g_chmod(path, 0700);
    g_autoptr(GDir) dir = g_dir_open(path, 0, NULL);
    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        g_autofree char *inner = g_build_filename(path, name, NULL);
        remove_tree(inner);
    }
    g_rmdir(path);
}

void folder_free(Folder *folder)
{
    remove_tree(folder->path);
    g_ptr_array_unref(folder->strings);
    g_free(folder->path);
    g_free(folder);
}

int folder_setup(void **state)
{
    *state = folder_new();
    return 0;
}

int folder_teardown(void **state)
{
    folder_free(*state);
    return 0;
}

const char *folder_path(Folder *folder, const char *name)
{
    return keep(folder, g_build_filename(folder->path, name, NULL));
}

bool folder_has(Folder *folder, const char *name)
{
    return g_file_test(folder_path(folder, name), G_FILE_TEST_EXISTS);
}

const char *folder_read(Folder *folder, const char *name)
{
    char *text = NULL;
    if (!g_file_get_contents(folder_path(folder, name), &text, NULL, NULL))
        fail_msg("cannot read %s", name);
    return keep(folder, text);
}

void folder_write_bytes(Folder *folder, const char *name, const void *bytes, long size)
{
    const char *path = folder_path(folder, name);
    g_mkdir_with_parents(keep(folder, g_path_get_dirname(path)), 0700);
    g_remove(path); /* replacing a file would wait for the disk */
    if (!g_file_set_contents(path, bytes, size, NULL))
        fail_msg("cannot write %s", name);
}

void folder_write(Folder *folder, const char *name, const char *text)
{
    folder_write_bytes(folder, name, text, (long)strlen(text));
}

const char *folder_repository_path(Folder *folder, const char *name)
{
    return keep(folder, g_canonicalize_filename(name, NULL));
}

Finished folder_run(Folder *folder, const char *format, ...)
{
    const char *program = g_getenv("ISTRA");
    g_autofree char *quoted =
        g_shell_quote(folder_repository_path(folder, program ? program : "build/istra"));
    g_autoptr(GString) command = g_string_append_c(g_string_new(quoted), ' ');
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(command, format, arguments);
    va_end(arguments);

    g_auto(GStrv) words = NULL;
    char *out = NULL, *err = NULL;
    int status = 0;
    if (!g_shell_parse_argv(command->str, NULL, &words, NULL) ||
        !g_spawn_sync(folder->path, words, NULL, G_SPAWN_DEFAULT, NULL, NULL, &out, &err, &status, NULL))
        fail_msg("cannot run %s", command->str);
    return (Finished){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), keep(folder, out),
                      keep(folder, err)};
}
