/* Model handles. A handle holds its own copy of the tables, so it depends neither on the folder nor on the
 * handle that it was made from. It never changes. */
#include "istra/api/api.h"

#include "control/choice.h"

#include "control/check/check.h"
#include "data/base/shell.h"
#include "data/base/text.h"

#include <assert.h>
#include <glib.h>
#include <string.h>
#include <sys/stat.h>

/* What a handle is made from. */
typedef struct {
    Arena *arena;
    const char *name, *encoding;
    const Source *source;
    int override_count;
    Override *overrides;
} Recipe;

/* If two overrides have the same name, the later one counts. */
static void recipe_override(Recipe *recipe, const char *name, const char *value)
{
    const char *key = text_key(recipe->arena, name);
    for (int i = 0; i < recipe->override_count; i++) {
        if (g_str_equal(text_key(recipe->arena, recipe->overrides[i].name), key)) {
            recipe->overrides[i].value = value;
            return;
        }
    }
    *ARENA_PUSH(recipe->arena, Override, recipe->overrides, recipe->override_count) = (Override){name, value};
}

static bool recipe_read_overrides(Recipe *recipe, const char *const *texts, Diagnostics *diagnostics)
{
    for (; texts && *texts; texts++) {
        char *name = arena_text(recipe->arena, *texts), *equals = strchr(name, '=');
        if (!equals || !g_utf8_validate(name, -1, NULL)) {
            g_autofree char *shown = g_utf8_make_valid(name, -1);
            diagnose_error(diagnostics, NOWHERE, "\"%s\" is not NAME=VALUE in UTF-8", shown);
            return false;
        }
        *equals = '\0';
        recipe_override(recipe, g_strstrip(name), g_strstrip(equals + 1));
    }
    return true;
}

static char *recipe_command(const Recipe *recipe)
{
    GString *command = g_string_new("istra run");
    shell_append(command, recipe->name);
    if (recipe->encoding)
        shell_append(g_string_append(command, " --encoding"), recipe->encoding);
    for (int i = 0; i < recipe->override_count; i++) {
        const Override *override = &recipe->overrides[i];
        if (g_ascii_strcasecmp(override->name, "seed") != 0) /* the replication's own is added */
            shell_append(g_string_append(command, " --set"),
                         arena_printf(recipe->arena, "%s=%s", override->name, override->value));
    }
    char *valid = g_utf8_make_valid(command->str, -1);
    g_string_free(command, TRUE);
    return valid;
}

/* A handle that has no design yet. NULL if there are errors. */
static IstraModel *recipe_load(const Recipe *recipe, Diagnostics *diagnostics)
{
    Model *model = model_load(recipe->source, recipe->overrides, recipe->override_count, diagnostics);
    if (!model)
        return NULL;
    IstraModel *handle = g_new(IstraModel, 1);
    *handle = (IstraModel){.model = model,
                           .name = g_strdup(recipe->name),
                           .encoding = g_strdup(recipe->encoding),
                           .command = recipe_command(recipe),
                           .warnings = diagnostics_new()};
    return handle;
}

/* Takes `found`, which holds what reading the source found. */
static IstraModel *recipe_make(const Recipe *recipe, Diagnostics *found, Diagnostics *diagnostics)
{
    IstraModel *handle = recipe->source ? recipe_load(recipe, found) : NULL;
    if (handle)
        handle->design = design_bind(handle->model, NULL, found);
    if (handle && handle->design)
        design_check(handle->design, found);
    diagnostics_sort(found);
    if (recipe->source)
        source_name_cells(recipe->source, found);
    diagnostics_append(diagnostics, found);
    if (handle && handle->design && !diagnostics_error_count(found))
        diagnostics_append(handle->warnings, found);
    else
        g_clear_pointer(&handle, istra_model_free);
    diagnostics_free(found);
    return handle;
}

IstraModel *istra_model_load(const char *folder, const char *const *overrides, const char *encoding,
                             IstraMessages *messages)
{
    ACCEPT_NULL(messages);
    if (IS_MISSING(messages, folder))
        return NULL;
    Diagnostics *found = diagnostics_new();
    Recipe recipe = {.arena = arena_new(), .name = folder, .encoding = encoding};
    Source *source = NULL;
    if (recipe_read_overrides(&recipe, overrides, found))
        recipe.source = source = source_read(folder, encoding, found);
    IstraModel *model = recipe_make(&recipe, found, messages->diagnostics);
    source_free(source);
    arena_free(recipe.arena);
    return model;
}

IstraModel *istra_model_from_tables(const IstraTables *tables, const char *const *overrides,
                                    IstraMessages *messages)
{
    ACCEPT_NULL(messages);
    if (IS_MISSING(messages, tables))
        return NULL;
    Recipe recipe = {
        .arena = arena_new(), .name = tables->model, .encoding = tables->encoding, .source = tables->source};
    IstraModel *model = NULL;
    if (recipe_read_overrides(&recipe, overrides, messages->diagnostics))
        model = recipe_make(&recipe, diagnostics_new(), messages->diagnostics);
    arena_free(recipe.arena);
    return model;
}

IstraModel *istra_model_with(const IstraModel *model, const char *const *overrides, IstraMessages *messages)
{
    ACCEPT_NULL(messages);
    if (IS_MISSING(messages, model))
        return NULL;
    const Model *base = model->model;
    Recipe recipe = {
        .arena = arena_new(), .name = model->name, .encoding = model->encoding, .source = base->source};
    for (int i = 0; i < base->override_count; i++)
        recipe_override(&recipe, base->overrides[i].name, base->overrides[i].value);
    IstraModel *variant = NULL;
    if (recipe_read_overrides(&recipe, overrides, messages->diagnostics))
        variant = recipe_make(&recipe, diagnostics_new(), messages->diagnostics);
    arena_free(recipe.arena);
    return variant;
}

/* A store gives back a name such as `2` as a number. */
static double stored_value(const Parameter *parameter, const RecordParameter *row)
{
    if (!parameter->named)
        return row->value;
    g_autofree char *number = parameter_text(&(Parameter){0}, row->value);
    const int position = choice_with_text(parameter, row->choice ? row->choice : number);
    return position < 0 ? parameter->value : parameter->choices[position];
}

IstraModel *result_model(const Record *record, int design, Diagnostics *diagnostics)
{
    assert(is_index(design, record->design_count));
    const RecordDesign *row = &record->designs[design];
    const RecordModel *stored = &record->models[row->model];
    Recipe recipe = {.arena = arena_new(), .name = stored->name, .source = stored->source};
    for (int i = 0; i < stored->override_count; i++)
        recipe_override(&recipe, stored->overrides[i].name, stored->overrides[i].value);
    Diagnostics *found = diagnostics_new(); /* its warnings are in the record already */
    IstraModel *model = recipe_load(&recipe, found);
    if (model) {
        double *values = ARENA_NEW(recipe.arena, double, model->model->parameter_count);
        for (int i = 0; i < model->model->parameter_count; i++)
            values[i] = i < row->parameter_count
                            ? stored_value(&model->model->parameters[i], &row->parameters[i])
                            : model->model->parameters[i].value;
        model->design = design_bind(model->model, values, found);
    }
    if (!model || !model->design) {
        diagnostics_append(diagnostics, found);
        g_clear_pointer(&model, istra_model_free);
    }
    diagnostics_free(found);
    arena_free(recipe.arena);
    return model;
}

void istra_model_free(IstraModel *model)
{
    if (!model)
        return;
    g_clear_pointer(&model->design, design_free);
    g_clear_pointer(&model->model, model_free);
    diagnostics_free(model->warnings);
    g_free(model->command);
    g_free(model->encoding);
    g_free(model->name);
    g_free(model);
}

bool istra_model_has_file(const IstraModel *model, const char *path)
{
    struct stat wanted, table;
    if (!model || !path || stat(path, &wanted) != 0)
        return false;
    const Source *source = model->model->source;
    for (int i = 0; i < source_count(source); i++) {
        g_autofree char *location = source_location(model->name, source_path(source, i));
        if (stat(location, &table) == 0 && table.st_dev == wanted.st_dev && table.st_ino == wanted.st_ino)
            return true;
    }
    return false;
}

const char *istra_model_time_unit(const IstraModel *model)
{
    return model ? model->model->time_unit : NULL;
}

static char *date_at(const Clock *clock, double time)
{
    const double moment = clock_moment(clock, time);
    return isfinite(moment) ? g_strdup(date_moment_text(moment).text) : NULL;
}

char *istra_model_date(const IstraModel *model, double time)
{
    return model ? date_at(&model->design->spec.clock, time) : NULL;
}

/* The store does not keep the date of day 0, so the model of a stored result is loaded again for it. */
char *istra_result_date(const IstraResult *result, int design, double time)
{
    const Record *record = result_record(result);
    if (!is_index(design, record->design_count))
        return NULL;
    const Clock *clock = record->models[record->designs[design].model].clock;
    if (clock)
        return date_at(clock, time);
    Diagnostics *ignored = diagnostics_new();
    IstraModel *model = result_model(record, design, ignored);
    char *date = istra_model_date(model, time);
    istra_model_free(model);
    diagnostics_free(ignored);
    return date;
}

double istra_model_unit_seconds(const IstraModel *model)
{
    return model ? model->design->spec.clock.unit_seconds : NAN;
}

int istra_model_parameter_count(const IstraModel *model)
{
    return model ? model->model->parameter_count : 0;
}

const char *istra_model_parameter_name(const IstraModel *model, int index)
{
    return is_index(index, istra_model_parameter_count(model)) ? model->model->parameters[index].name : NULL;
}

IstraRange istra_model_parameter_range(const IstraModel *model, int index)
{
    const Parameter *it =
        is_index(index, istra_model_parameter_count(model)) ? &model->model->parameters[index] : NULL;
    return it && it->tunable ? (IstraRange){it->min, it->max, it->step} : (IstraRange){NAN, NAN, NAN};
}

double istra_model_parameter_value(const IstraModel *model, int index)
{
    return is_index(index, istra_model_parameter_count(model)) ? model->design->parameters[index] : NAN;
}
