/* Reading a result. A result is a record, and a stored one reads exactly like a fresh one. An index out of
 * range gives an empty value. */
#include "istra/api/api.h"

#include "data/base/shell.h"
#include "data/base/text.h"
#include "optimize/experiment/explanation.h"

#include <glib.h>
#include <math.h>

static const struct {
    IstraStatus status;
    const char *word;
} STATUSES[] = {{ISTRA_OK, "done"},
                {ISTRA_DEADLOCKED, "deadlocked"},
                {ISTRA_INFEASIBLE, "infeasible"},
                {ISTRA_INTERRUPTED, "interrupted"},
                {ISTRA_FAILED, "failed"}};

static const IstraFigure NO_FIGURE = {.mean = NAN, .half_width = NAN};

IstraResult *result_new(Record *record)
{
    IstraResult *result = g_new(IstraResult, 1);
    *result = (IstraResult){record, {.diagnostics = record->messages}};
    return result;
}

void istra_result_free(IstraResult *result)
{
    if (!result)
        return;
    record_free(result->record);
    g_free(result);
}

const Record *result_record(const IstraResult *result)
{
    static const Record none = {.status = "failed"};
    return result ? result->record : &none;
}

void result_set_status(Record *record, IstraStatus status)
{
    for (size_t i = 0; i < G_N_ELEMENTS(STATUSES); i++)
        if (STATUSES[i].status == status)
            record->status = STATUSES[i].word;
}

IstraStatus istra_result_status(const IstraResult *result)
{
    for (size_t i = 0; i < G_N_ELEMENTS(STATUSES); i++)
        if (g_str_equal(STATUSES[i].word, result_record(result)->status))
            return STATUSES[i].status;
    return ISTRA_FAILED;
}

Trial result_trial(const RecordDesign *design)
{
    const int first = design->replication_count ? design->replications[0].number - 1 : 0;
    return (Trial){design->seed, first, design->warmup, design->horizon};
}

const char *istra_result_kind(const IstraResult *result)
{
    return result_record(result)->kind;
}

int64_t istra_result_id(const IstraResult *result)
{
    return result_record(result)->id;
}

const char *istra_result_summary(const IstraResult *result)
{
    return result_record(result)->summary;
}

const IstraMessages *istra_result_messages(const IstraResult *result)
{
    return result ? &result->messages : NULL;
}

int istra_result_design_count(const IstraResult *result)
{
    return result_record(result)->design_count;
}

static const RecordDesign *design_at(const IstraResult *result, int design)
{
    static const RecordDesign none;
    return is_index(design, result_record(result)->design_count) ? record_design(result->record, design)
                                                                 : &none;
}

IstraDesign istra_result_design(const IstraResult *result, int design)
{
    const RecordDesign *row = design_at(result, design);
    if (!result || !row->role)
        return (IstraDesign){0};
    const RecordModel *model = &result_record(result)->models[row->model];
    return (IstraDesign){.model = model->name,
                         .role = row->role,
                         .time_unit = model->time_unit,
                         .seed = row->seed,
                         .warmup = row->warmup,
                         .horizon = row->horizon,
                         .replications = row->replication_count,
                         .deadlocked = record_deadlocked(row),
                         .failed = row->failed,
                         .parameter_count = row->parameter_count,
                         .figure_count = row->figure_count};
}

const char *istra_result_report_unit(const IstraResult *result, int design)
{
    return is_index(design, result_record(result)->design_count)
               ? record_report_unit(result->record, design_at(result, design))
               : NULL;
}

IstraParameter istra_result_parameter(const IstraResult *result, int design, int index)
{
    const RecordDesign *row = design_at(result, design);
    if (!is_index(index, row->parameter_count))
        return (IstraParameter){0};
    const RecordParameter *parameter = &row->parameters[index];
    return (IstraParameter){parameter->name, parameter->value, parameter->varied};
}

const char *istra_result_choice(const IstraResult *result, int design, int index)
{
    const RecordDesign *row = design_at(result, design);
    return is_index(index, row->parameter_count) ? row->parameters[index].choice : NULL;
}

static IstraFigure published(const RecordFigure *f)
{
    return (IstraFigure){f->scope, f->name,       f->detail,       f->metric,  f->unit,
                         f->mean,  f->half_width, f->replications, f->drifting};
}

IstraFigure istra_result_figure(const IstraResult *result, int design, int index)
{
    const RecordDesign *row = design_at(result, design);
    return is_index(index, row->figure_count) ? published(&row->figures[index]) : NO_FIGURE;
}

IstraSpread istra_result_spread(const IstraResult *result, int design, int index)
{
    const RecordDesign *row = design_at(result, design);
    const RecordFigure *figure = is_index(index, row->figure_count) ? &row->figures[index] : NULL;
    return figure && figure->has_spread ? (IstraSpread){figure->sd, figure->lowest, figure->highest}
                                        : (IstraSpread){NAN, NAN, NAN};
}

/* 2 if `key` is the figure's name with its scope, 1 if without, otherwise 0. */
static int fit(Arena *arena, const RecordFigure *figure, const char *key)
{
    if (!g_str_has_suffix(key, figure->metric))
        return 0;
    const char *name =
        text_key(arena, arena_printf(arena, "%s%s%s%s%s", figure->name, *figure->name ? "." : "",
                                     figure->detail, *figure->detail ? "." : "", figure->metric));
    return g_str_equal(key, arena_printf(arena, "%s.%s", figure->scope, name)) ? 2 : g_str_equal(key, name);
}

IstraFigure istra_result_find(const IstraResult *result, int design, const char *name)
{
    const RecordDesign *row = design_at(result, design);
    if (!name || !g_utf8_validate(name, -1, NULL))
        return NO_FIGURE;
    Arena *arena = arena_new();
    const char *key = text_key(arena, name);
    const RecordFigure *found = NULL;
    int best = 0;
    for (int i = 0; i < row->figure_count; i++) {
        const int how = fit(arena, &row->figures[i], key);
        if (how && how >= best)
            found = how > best ? &row->figures[i] : NULL;
        best = MAX(best, how);
    }
    arena_free(arena);
    return found ? published(found) : NO_FIGURE;
}

int istra_result_difference_count(const IstraResult *result)
{
    return result_record(result)->difference_count;
}

IstraFigure istra_result_difference(const IstraResult *result, int index, double *a, double *b)
{
    double unwanted;
    a = a ? a : &unwanted;
    b = b ? b : &unwanted;
    *a = *b = NAN;
    if (!is_index(index, result_record(result)->difference_count))
        return NO_FIGURE;
    const RecordDifference *difference = &result_record(result)->differences[index];
    *a = difference->a;
    *b = difference->b;
    return published(&difference->figure);
}

const char *istra_result_root(const IstraResult *result, int design, int rank)
{
    return explain_root(design_at(result, design), rank);
}

char *istra_result_chain(const IstraResult *result, int design, const char *root)
{
    return root ? explain_chain(design_at(result, design), root) : NULL;
}

char *istra_format_estimate(double mean, double half_width, const char *unit)
{
    return explain_estimate(mean, half_width, unit);
}

char *istra_format_command(const char *const *words)
{
    GString *line = g_string_new(NULL);
    for (; words && *words; words++)
        shell_append(line, *words);
    return g_string_free(line, FALSE);
}
