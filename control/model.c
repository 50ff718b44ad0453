#include "control/model.h"

#include "control/design.h"
#include "control/observation.h"
#include "control/promise.h"
#include "control/setting.h"
#include "data/formula/samples.h"
#include "operations/model/dates.h"

#include <glib.h>
#include <string.h>

static void copy_overrides(Model *model, const Override *overrides, int count)
{
    Override *copies = ARENA_NEW(model->arena, Override, count);
    for (int i = 0; i < count; i++)
        copies[i] = (Override){arena_text(model->arena, overrides[i].name),
                               arena_text(model->arena, overrides[i].value)};
    model->overrides = copies;
    model->override_count = count;
}

/* Adds `item` to the list at `offset` in every component whose name, with a dot, begins `name`. */
static void enlist(Model *model, GHashTable *components, const char *name, size_t offset, int item)
{
    for (const char *dot = strchr(name, '.'); dot; dot = strchr(dot + 1, '.')) {
        g_autofree char *prefix = g_strndup(name, (size_t)(dot - name));
        Component *component = g_hash_table_lookup(components, prefix);
        if (component)
            indices_add(model->arena, G_STRUCT_MEMBER_P(component, offset), item);
    }
}

static void list_components(Model *model, const Assembly *assembly)
{
    const ModelSpec *spec = &model->spec;
    g_autoptr(GHashTable) components = g_hash_table_new(g_str_hash, g_str_equal);
    model->component_count = assembly_instance_count(assembly);
    model->components = ARENA_NEW(model->arena, Component, model->component_count);
    for (int i = 0; i < model->component_count; i++) {
        model->components[i].name = assembly_instance_name(assembly, i);
        g_hash_table_insert(components, (char *)model->components[i].name, &model->components[i]);
    }
    for (int i = 0; i < spec->operations.count; i++)
        enlist(model, components, spec->operations.items[i].name, offsetof(Component, operations), i);
    for (int i = 0; i < spec->elements.count; i++)
        enlist(model, components, spec->elements.items[i].name, offsetof(Component, elements), i);
    for (int i = 0; i < model->parameter_count; i++)
        enlist(model, components, model->parameters[i].name, offsetof(Component, parameters), i);
}

static void check_size(const Model *model, Diagnostics *diagnostics)
{
    const ModelSpec *spec = &model->spec;
    if (MAX(MAX(spec->elements.count, spec->operations.count), MAX(spec->text_count, spec->arrival_count)) >
        MODEL_SIZE_LIMIT)
        diagnose_error(diagnostics, NOWHERE,
                       "a model may have at most %d elements, operations, arrival rows and texts",
                       MODEL_SIZE_LIMIT);
}

/* False if a whole table is unreadable: every name that it declares would then be reported as unknown. */
static bool read_tables(Model *model, Diagnostics *diagnostics)
{
    Loader loader = {.arena = model->arena, .diagnostics = diagnostics, .names = model->names};
    loader.assembly = assembly_new(model->arena, model->source, diagnostics);
    if (assembly_is_broken(loader.assembly))
        return false;
    settings_read_time_unit(model, &loader);
    parameters_read(model, &loader);
    scenarios_read(model, &loader);
    const Table samples = assembly_table(loader.assembly, &SAMPLES_TABLE.format);
    samples_declare(&loader, samples);
    dates_resolve(&loader, settings_top_cell(model, &loader, "start"));
    const SpecTables tables = spec_declare(&model->spec, &loader);
    settings_read(model, &loader);
    controls_read(&model->controls, &model->spec, &loader);
    spec_resolve(&model->spec, &loader, &tables);
    samples_check(&loader, samples);
    names_check_texts(&loader);
    const Table observed = assembly_table(loader.assembly, &OBSERVED_TABLE.format);
    settings_keep_calendar(model, &loader);
    assembly_finish(loader.assembly);
    list_components(model, loader.assembly);
    check_size(model, diagnostics);
    if (!diagnostics_error_count(diagnostics))
        promises_read(model, &loader);
    if (!diagnostics_error_count(diagnostics))
        model->observations = observations_read(model, &loader, observed);
    return true;
}

Model *model_load(const Source *source, const Override *overrides, int override_count,
                  Diagnostics *diagnostics)
{
    Arena *arena = arena_new();
    Model *model = ARENA_NEW(arena, Model, 1);
    *model = (Model){.arena = arena, .names = names_new(), .source = source_copy(source)};
    copy_overrides(model, overrides, override_count);
    Diagnostics *own = diagnostics_new();
    const bool read = read_tables(model, own);
    const bool wrong = diagnostics_error_count(own) > 0;
    /* Some errors show only with the parameters put in, and the user should see those in the same pass. */
    if (wrong && read)
        design_free(design_bind(model, NULL, own));
    diagnostics_sort(own);
    diagnostics_append(diagnostics, own);
    diagnostics_free(own);
    if (!wrong)
        return model;
    model_free(model);
    return NULL;
}

void model_free(Model *model)
{
    if (!model)
        return;
    names_free(model->names);
    source_free(model->source);
    arena_free(model->arena);
}
