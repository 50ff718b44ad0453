/* This file copies samples and pairings into a record, which then depends on no model. */
#include "control/choice.h"
#include "optimize/experiment/sample.h"

#include "optimize/warnings/warning.h"

#include <glib.h>

const char *figure_unit(const Model *model, Figure figure)
{
    const FigureParts parts = figure_parts(figure);
    const Elements *elements = &model->spec.elements;
    switch (figure_quantity(figure)) {
    case QUANTITY_TIME:
        return model->time_unit;
    case QUANTITY_MONEY:
        return UNIT_MONEY;
    case QUANTITY_SHARE:
        return UNIT_SHARE;
    case QUANTITY_AMOUNT:
        if (parts.scope == SCOPE_ELEMENT && elements->items[parts.name].kind == ELEMENT_BUNKER)
            return elements->units[elements->items[parts.name].unit];
        return parts.scope == SCOPE_UNIT ? elements->units[parts.name] : "";
    default:
        return "";
    }
}

int record_add_model(Record *record, const Model *model, const char *name)
{
    Arena *arena = record->arena;
    RecordModel *row = ARENA_PUSH(arena, RecordModel, record->models, record->model_count);
    g_autofree char *valid_name = g_utf8_make_valid(name, -1);
    *row = (RecordModel){.name = arena_text(arena, valid_name),
                         .time_unit = arena_text(arena, model->time_unit),
                         .clock = ARENA_COPY(arena, Clock, &model->spec.clock, 1),
                         .source = source_copy(model->source),
                         .override_count = model->override_count,
                         .overrides = ARENA_NEW(arena, RecordOverride, model->override_count)};
    for (int i = 0; i < model->override_count; i++)
        row->overrides[i] = (RecordOverride){arena_text(arena, model->overrides[i].name),
                                             arena_text(arena, model->overrides[i].value)};
    return record->model_count - 1;
}

/* Finds the record's copies of a model's words quickly, since many figures use each. */
typedef struct {
    Record *record;
    GHashTable *copies; /* by the address of the model's word */
} WordCopies;

static const char *copy_word(WordCopies *book, const char *word)
{
    const char *copy = g_hash_table_lookup(book->copies, word);
    if (!copy) {
        copy = record_word(book->record, word);
        g_hash_table_insert(book->copies, (char *)word, (char *)copy);
    }
    return copy;
}

static double report_scale(const Model *model, Figure figure)
{
    return figure_quantity(figure) == QUANTITY_TIME ? model->report_scale : 1;
}

static RecordFigure figure_row(WordCopies *book, const Model *model, Figure figure, Estimate estimate)
{
    const FigureWords words = figure_words(model, figure);
    const double scale = report_scale(model, figure);
    const char *unit =
        figure_quantity(figure) == QUANTITY_TIME ? model->report_unit : figure_unit(model, figure);
    return (RecordFigure){.scope = copy_word(book, words.scope),
                          .name = copy_word(book, words.name),
                          .detail = copy_word(book, words.detail),
                          .metric = copy_word(book, words.metric),
                          .unit = copy_word(book, unit),
                          .mean = estimate.mean * scale,
                          .half_width = estimate.half_width * scale,
                          .replications = estimate.count};
}

static bool is_wanted(Figure figure, unsigned scopes)
{
    return !figure_is_evidence(figure) && figure_condition(figure) < 0 &&
           (scopes >> figure_parts(figure).scope & 1);
}

static void add_figures(Record *record, RecordDesign *row, const Sample *sample, unsigned scopes)
{
    const Estimates *estimates = sample->estimates;
    const Model *model = sample->design->model;
    const Warnings *warnings = sample_warnings(sample);
    RecordFigure *figures = g_new0(RecordFigure, estimates_count(estimates));
    g_autoptr(GHashTable) copies = g_hash_table_new(NULL, NULL);
    WordCopies book = {record, copies};
    int count = 0;
    for (size_t i = 0; i < estimates_count(estimates); i++) {
        const Figure figure = estimates_figure(estimates, i);
        const Estimate estimate = is_wanted(figure, scopes) ? estimates_at(estimates, i) : (Estimate){0};
        if (estimate.count == 0)
            continue;
        const Spread spread = estimates_spread(estimates, i);
        const double scale = report_scale(model, figure);
        RecordFigure *it = &figures[count++];
        *it = figure_row(&book, model, figure, estimate);
        it->has_spread = !isnan(spread.sd);
        it->sd = spread.sd * scale;
        it->lowest = spread.lowest * scale;
        it->highest = spread.highest * scale;
        it->drifting = warnings_mark(warnings, figure);
    }
    record_set_figures(record, row, figures, count);
    g_free(figures);
}

static RecordParameter parameter_row(Record *record, const Parameter *parameter, double value)
{
    const char *choice = choice_name(parameter, value);
    return (RecordParameter){.name = record_word(record, parameter->name),
                             .value = choice ? NAN : value,
                             .choice = choice ? record_word(record, choice) : NULL};
}

RecordDesign *record_add_sample(Record *record, int model, const char *role, const Sample *sample,
                                unsigned scopes)
{
    Arena *arena = record->arena;
    const Design *design = sample->design;
    RecordDesign *row = ARENA_PUSH(arena, RecordDesign, record->designs, record->design_count);
    *row = (RecordDesign){.model = model,
                          .role = record_word(record, role),
                          .seed = sample->trial.seed,
                          .warmup = sample->trial.warmup,
                          .horizon = sample->trial.horizon,
                          .failed = sample->failed,
                          .parameter_count = design->model->parameter_count,
                          .parameters = ARENA_NEW(arena, RecordParameter, design->model->parameter_count),
                          .replication_count = sample->count};
    for (int i = 0; i < row->parameter_count; i++)
        row->parameters[i] = parameter_row(record, &design->model->parameters[i], design->parameters[i]);
    if (sample->count) {
        row->replications = ARENA_COPY(arena, RecordReplication, sample_replications(sample), sample->count);
        add_figures(record, row, sample, scopes);
    }
    return row;
}

static char *words_of(const RecordFigure *figure)
{
    g_autofree char *words =
        g_strjoin("\n", figure->scope, figure->name, figure->detail, figure->metric, NULL);
    return g_utf8_casefold(words, -1);
}

/* A difference depends on the horizon if either of its means does. */
static void mark_drifting_differences(Record *record)
{
    g_autoptr(GHashTable) drifting = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int d = 0; d < record->design_count; d++)
        for (int i = 0; i < record->designs[d].figure_count; i++)
            if (record->designs[d].figures[i].drifting)
                g_hash_table_add(drifting, words_of(&record->designs[d].figures[i]));
    for (int i = 0; g_hash_table_size(drifting) && i < record->difference_count; i++) {
        g_autofree char *words = words_of(&record->differences[i].figure);
        record->differences[i].figure.drifting = g_hash_table_contains(drifting, words);
    }
}

void record_add_pairing(Record *record, const Pairing *pairing)
{
    size_t count;
    g_autofree Contrast *contrasts = pairing_contrasts(pairing, &count);
    g_autoptr(GHashTable) copies = g_hash_table_new(NULL, NULL);
    WordCopies book = {record, copies};
    record->differences = ARENA_NEW(record->arena, RecordDifference, count);
    record->difference_count = (int)count;
    for (size_t i = 0; i < count; i++) {
        const Contrast *c = &contrasts[i];
        const double scale = report_scale(c->model, c->figure);
        record->differences[i] = (RecordDifference){figure_row(&book, c->model, c->figure, c->difference),
                                                    c->a.mean * scale, c->b.mean * scale};
    }
    mark_drifting_differences(record);
}
