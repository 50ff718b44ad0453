/* A model and its components, seen as one set of tables. Each use of a component's folder is an instance. The
 * assembly joins the rows of all instances, applies `set` and `connect`, and leaves out the rows that a
 * connection replaces. Every cell remembers its instance, so a name in it can be given its prefix when it is
 * looked up. The rest of the loader therefore reads a composed model exactly as it reads a flat one. */
#ifndef DATA_COMPONENT_ASSEMBLY_H
#define DATA_COMPONENT_ASSEMBLY_H

#include "data/table/table.h"

/* The name spaces. The first holds what a formula can have as an operand: parameters, elements, groups,
 * pieces and attributes. */
typedef enum { SPACE_OPERAND, SPACE_OPERATION, SPACE_FLOW, SPACE_SERIES, SPACE_TEXT, SPACE_COUNT } Space;

typedef struct Assembly Assembly;

/* Lives in `arena`, and reports to `diagnostics` from then on. */
Assembly *assembly_new(Arena *arena, const Source *source, Diagnostics *diagnostics);

/* Whether a whole table or component could not be read. That has been reported, and to go on would bury it
 * under false errors about each name that it declares. */
bool assembly_is_broken(const Assembly *assembly);

/* The rows of the top model, then those of each instance. Empty if there is no such file. The table
 * is one that data/schema lists. */
Table assembly_table(Assembly *assembly, const TableFormat *format);

/* Call after the last table: warns of CSV files that are no table. */
void assembly_finish(Assembly *assembly);

/* Every instance, nested ones too, after its parent. What `east.hump` holds is named `east.hump.NAME`. */
int assembly_instance_count(const Assembly *assembly);
const char *assembly_instance_name(const Assembly *assembly, int index);

/* A part of a model is the top model, which is part 0, or an instance, which is its index plus 1. */
int instance_part(const Instance *instance);
int assembly_parent_part(const Assembly *assembly, int part);

/* The top model's time_unit, or the default. Every component has been checked to have the same. */
Cell assembly_time_unit(Assembly *assembly);

/* The name in the whole model of what `instance` calls `name`: with its prefix, or what it is wired to. */
const char *instance_qualify(Arena *arena, const Instance *instance, Space space, const char *name);

#endif
