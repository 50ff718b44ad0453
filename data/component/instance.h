/* The inside of an assembly, for the files of this folder only. An assembly is built in three steps:
 * instances_find reads every components.csv, assembly_join gathers the rows of each table, and instances_wire
 * applies `set` and `connect`. An instance always comes after its parent. */
#ifndef DATA_COMPONENT_INSTANCE_H
#define DATA_COMPONENT_INSTANCE_H

#include "data/component/assembly.h"

enum { INSTANCES_MAX = 10000, INSTANCE_NAME_MAX = 100 };

/* A full name that stands for another. */
typedef struct {
    const char *key, *target;
} Wire;

struct Instance {
    const char *name;   /* in full: `east.hump` */
    const char *folder; /* as the Source names it */
    const Instance *parent;
    const Row *row; /* of the parent's components.csv */
    const Assembly *assembly;
    int part; /* its index plus 1 */
};

/* One table of the whole model. A row that a connection has dropped has no header. */
typedef struct {
    const char *name;
    Row *rows;
    int count;
} JoinedTable;

/* A file, read once however many instances use it. */
typedef struct {
    bool read, faulty;
    Header header;
    Table table;
} TableFile;

struct Assembly {
    Arena *arena;
    Diagnostics *diagnostics;
    const Source *source;
    TableFile *files;     /* one for each of the Source's */
    Instance **instances; /* each after its parent */
    int instance_count;
    int components_seen;   /* faulty ones too, which must not escape the limit */
    size_t instance_bytes; /* of their tables, counted for each use */
    bool broken;           /* a whole table or component is lost */
    JoinedTable **tables;
    int table_count;
    Wire *wires[SPACE_COUNT]; /* sorted by key */
    int wire_count[SPACE_COUNT];
};

/* NULL if the folder has no such table. */
TableFile *assembly_file(Assembly *assembly, const char *folder, const char *table);

/* A copy of a file's rows, in the names of `instance`. */
void assembly_copy_rows(Assembly *assembly, const TableFile *file, const Instance *instance, Row *rows);

JoinedTable *assembly_join(Assembly *assembly, const char *table);

/* Reads every components.csv, and fills in the instances. */
void instances_find(Assembly *assembly);

/* Applies their `set` and `connect` to the joined tables, and fills in the wires. */
void instances_wire(Assembly *assembly);

/* `name` with the instance's prefix, whatever it may be wired to. */
const char *instance_prefix(Arena *arena, const Instance *instance, const char *name);

#endif
