#include "control/figure_name.h"

#include "control/promise.h"
#include "data/base/text.h"

#include <glib.h>
#include <string.h>

/* The list in which a name or a detail is an index. OF_ANY_ lists count from 1, because 0 means none. */
typedef enum {
    OF_NONE,
    OF_FLOW,
    OF_OPERATION,
    OF_ELEMENT,
    OF_VALUE,
    OF_UNIT,
    OF_LABEL,
    OF_AREA,
    OF_COMPONENT,
    OF_TOLERANCE,
    OF_PROMISE,
    OF_ANY_OPERATION,
    OF_ANY_UNIT
} NameListKind;

static const struct {
    const char *word;
    NameListKind name, detail;
    unsigned subjects; /* the FOR_ bit of everything in the scope, if there is one */
} SCOPES[SCOPE_COUNT] = {
    [SCOPE_MODEL] = {"model", OF_NONE, OF_NONE, FOR_MODEL},
    [SCOPE_FLOW] = {"flow", OF_FLOW, OF_NONE, FOR_FLOW},
    [SCOPE_OPERATION] = {"operation", OF_OPERATION, OF_NONE, FOR_OPERATION},
    [SCOPE_ELEMENT] = {"element", OF_ELEMENT, OF_NONE, FOR_ELEMENT},
    [SCOPE_CAUSE] = {"cause", OF_OPERATION, OF_ELEMENT, FOR_CAUSE},
    [SCOPE_PASSED] = {"passed", OF_ELEMENT, OF_ELEMENT, FOR_PASSED},
    [SCOPE_DECISION] = {"decision", OF_ELEMENT, OF_VALUE, FOR_DECISION},
    [SCOPE_UNIT] = {"unit", OF_UNIT, OF_NONE, FOR_UNIT},
    [SCOPE_STAGE] = {"stage", OF_FLOW, OF_OPERATION, FOR_STAGE},
    [SCOPE_TRAIN] = {"train", OF_LABEL, OF_ANY_OPERATION, FOR_TRAIN},
    [SCOPE_AREA] = {"area", OF_AREA, OF_ANY_UNIT, FOR_AREA},
    [SCOPE_COMPONENT] = {"component", OF_COMPONENT, OF_NONE, FOR_COMPONENT},
    [SCOPE_KNOCK_ON] = {"knock_on", OF_FLOW, OF_FLOW, FOR_KNOCK_ON},
    [SCOPE_PUNCTUALITY] = {"punctuality", OF_OPERATION, OF_TOLERANCE, FOR_TOLERANCE},
    [SCOPE_PROMISE] = {"promise", OF_PROMISE, OF_NONE, FOR_PROMISE},
    [SCOPE_FLOW_PUNCTUALITY] = {"flow_punctuality", OF_FLOW, OF_TOLERANCE, FOR_TOLERANCE},
    [SCOPE_SERIES] = {.word = "course"},
    [SCOPE_QUEUE_TREND] = {.word = "queue_trend", .name = OF_OPERATION},
    [SCOPE_LEVEL_TREND] = {.word = "level_trend", .name = OF_ELEMENT},
    [SCOPE_ROW] = {.word = "row"},
    [SCOPE_SITUATION] = {.word = "situation"},
    [SCOPE_OBSERVED] = {.word = "observed"},
};

/* NULL past the last. `owner` is the name whose detail this is. */
static const char *word_of(const Model *model, NameListKind listing, int index, int owner)
{
    const ModelSpec *spec = &model->spec;
    const Elements *elements = &spec->elements;
    switch (listing) {
    case OF_FLOW:
        return index < spec->flow_count ? spec->flows[index] : NULL;
    case OF_OPERATION:
        return index < spec->operations.count ? spec->operations.items[index].name : NULL;
    case OF_ELEMENT:
        return index < elements->count ? elements->items[index].name : NULL;
    case OF_VALUE:
        return elements->items[owner].kind == ELEMENT_MULTI &&
                       index < elements->items[owner].symbol->value_count
                   ? elements->items[owner].value_names[index]
                   : NULL;
    case OF_UNIT:
        return index < elements->unit_count ? elements->units[index] : NULL;
    case OF_LABEL:
        return index < spec->text_count ? spec->texts[index] : NULL;
    case OF_AREA:
        return index < elements->area_count ? elements->areas[index] : NULL;
    case OF_COMPONENT:
        return index < model->component_count ? model->components[index].name : NULL;
    case OF_PROMISE:
        return index < model->promise_count ? model->promises[index].text : NULL;
    case OF_TOLERANCE:
        return index < spec->tolerances.count ? spec->tolerances.names[index] : NULL;
    case OF_ANY_OPERATION:
    case OF_ANY_UNIT:
        return index ? word_of(model, listing == OF_ANY_UNIT ? OF_UNIT : OF_OPERATION, index - 1, owner) : "";
    default:
        return index ? NULL : "";
    }
}

FigureWords figure_words(const Model *model, Figure figure)
{
    const FigureParts parts = figure_parts(figure);
    const char *name = word_of(model, SCOPES[parts.scope].name, parts.name, 0);
    const char *detail = word_of(model, SCOPES[parts.scope].detail, parts.detail, parts.name);
    return (FigureWords){SCOPES[parts.scope].word, name ? name : "", detail ? detail : "",
                         metric_row(parts.metric)->name};
}

static unsigned kinds_of_element(const Element *element)
{
    switch (element->kind) {
    case ELEMENT_BOOLEAN:
    case ELEMENT_GROUP:
        return FOR_MEMBERS | (hours_given(&element->hours) ? FOR_HOURS : 0);
    case ELEMENT_BUNKER:
        return FOR_BUNKER;
    case ELEMENT_IMAGE:
        return FOR_IMAGE;
    default:
        return element->kind == ELEMENT_MULTI ? FOR_MULTI : 0;
    }
}

static unsigned due_bit(const Operation *operation)
{
    return formula_given(&operation->due) ? FOR_DUE : 0;
}

/* The FOR_ bits of one subject. */
static unsigned kinds_of(const Model *model, FigureScope scope, int name, int detail)
{
    const unsigned own = SCOPES[scope].subjects;
    const Operation *operations = model->spec.operations.items;
    switch (scope) {
    case SCOPE_ELEMENT:
        return own | kinds_of_element(&model->spec.elements.items[name]);
    case SCOPE_OPERATION:
        return own | due_bit(&operations[name]) | (operations[name].times_cycles ? FOR_LOOP : 0);
    case SCOPE_STAGE:
        return model->spec.flow_count > 1 ? own | due_bit(&operations[detail]) : 0;
    case SCOPE_TRAIN:
        return detail ? due_bit(&operations[detail - 1]) : own;
    case SCOPE_PUNCTUALITY:
        return due_bit(&operations[name]) ? own : 0;
    case SCOPE_FLOW_PUNCTUALITY:
        return model->spec.flow_count > 1 ? own : 0;
    case SCOPE_AREA:
        return detail ? FOR_AREA_UNIT : own;
    default:
        return own;
    }
}

typedef struct {
    const Model *model;
    Arena *arena;
    const char *text, *metric;
    const bool *labels; /* by text: some row of arrivals.csv has it as its label */
    int found;
    Figure figures[2];
    Suggestion suggestion;
} FigureFinder;

/* What follows `word` and a dot at the start of `key`, or NULL. If `word` is empty, it is the whole key. */
static const char *after_word(FigureFinder *finder, const char *key, const char *word)
{
    if (!*word)
        return key;
    word = text_key(finder->arena, word);
    return g_str_has_prefix(key, word) && key[strlen(word)] == '.' ? key + strlen(word) + 1 : NULL;
}

/* `rest` is what the text holds after the subject, or NULL if it does not begin so. */
static void try_subject(FigureFinder *finder, FigureScope scope, int name, int detail, const char *rest,
                        bool scoped)
{
    const unsigned kinds = kinds_of(finder->model, scope, name, detail);
    for (int metric = 0; metric < METRIC_COUNT; metric++) {
        const MetricRow *row = metric_row((Metric)metric);
        const bool named = strcmp(row->name, finder->metric) == 0;
        if (!(row->subjects & kinds) || (!rest && !named))
            continue;
        const Figure figure = figure_of(scope, name, detail, (Metric)metric);
        if (rest == finder->metric && named) {
            finder->figures[finder->found++ > 0] = figure;
            continue;
        }
        const FigureWords words = figure_words(finder->model, figure);
        suggestion_offer(&finder->suggestion,
                         arena_printf(finder->arena, "%s%s%s%s%s%s%s", scoped ? words.scope : "",
                                      scoped ? "." : "", words.name, *words.name ? "." : "", words.detail,
                                      *words.detail ? "." : "", words.metric));
    }
}

static void try_scope(FigureFinder *finder, FigureScope scope, const char *key, bool scoped)
{
    const char *name, *detail;
    for (int n = 0; (name = word_of(finder->model, SCOPES[scope].name, n, 0)); n++) {
        if (scope == SCOPE_TRAIN && !finder->labels[n])
            continue;
        const char *rest = after_word(finder, key, name);
        for (int d = 0; (rest || !d) && (detail = word_of(finder->model, SCOPES[scope].detail, d, n)); d++)
            try_subject(finder, scope, n, d, rest ? after_word(finder, rest, detail) : NULL, scoped);
    }
}

static const bool *labels_of(Arena *arena, const ModelSpec *spec)
{
    bool *labels = ARENA_NEW(arena, bool, spec->text_count);
    for (int i = 0; i < spec->arrival_count; i++)
        labels[spec->arrivals[i].label] = spec->arrivals[i].label > 0;
    return labels;
}

/* A scope that only breaks the figures of the others down. */
static bool is_breakdown(FigureScope scope)
{
    return scope == SCOPE_CAUSE || scope == SCOPE_PASSED || scope == SCOPE_STAGE || scope == SCOPE_TRAIN ||
           scope == SCOPE_KNOCK_ON;
}

/* A text without its scope names a breakdown only if it names nothing else. */
static void search(FigureFinder *finder, const char *key)
{
    for (int scope = 0; scope < SCOPE_SERIES; scope++) {
        const char *rest = after_word(finder, key, SCOPES[scope].word);
        if (rest)
            try_scope(finder, (FigureScope)scope, rest, true);
    }
    for (int breakdowns = 0; breakdowns < 2 && !finder->found; breakdowns++)
        for (int scope = 0; scope < SCOPE_SERIES; scope++)
            if (is_breakdown((FigureScope)scope) == breakdowns)
                try_scope(finder, (FigureScope)scope, key, false);
}

bool figure_parse(const Model *model, const char *text, Figure *figure, Diagnostics *diagnostics)
{
    FigureFinder finder = {.model = model, .arena = arena_new(), .text = text, .suggestion.wanted = text};
    const char *key = text_key(finder.arena, text), *dot = strrchr(key, '.');
    finder.metric = dot ? dot + 1 : key;
    finder.labels = labels_of(finder.arena, &model->spec);
    search(&finder, key);
    *figure = finder.figures[0];
    if (!finder.found)
        diagnose_error(diagnostics, NOWHERE, "the model has no figure \"%s\"%s", text,
                       suggestion_text(finder.arena, &finder.suggestion));
    if (finder.found > 1)
        diagnose_error(diagnostics, NOWHERE, "\"%s\" names two figures: write %s.%s or %s.%s", text,
                       figure_words(model, finder.figures[0]).scope, text,
                       figure_words(model, finder.figures[1]).scope, text);
    arena_free(finder.arena);
    return finder.found == 1;
}
