#include "control/check/check.h"

#include "control/check/check_job.h"
#include "control/check/check_timetable.h"
#include "control/check/idle_cell.h"
#include "control/check/journey.h"
#include "data/schema/schema.h"

#include <glib.h>

typedef struct {
    const Design *design;
    const ModelSpec *spec;
    Arena *arena;
    Diagnostics *diagnostics; /* or NULL */
    RangeScope any;           /* all that can happen */
    bool *reached;            /* by operation */
    KnownFaults faults;
} Check;

static bool never_holds(const Check *check, const Formula *condition)
{
    return formula_given(condition) && !range_may_hold(formula_range(condition, &check->any));
}

/* A condition that a constant or a parameter makes false is switched off on purpose. */
static bool is_switched_off(const Formula *condition)
{
    return condition->shape == SHAPE_CONSTANT && condition->value == 0;
}

static Place in_column(Place place, const char *column)
{
    place.column = column;
    return place;
}

static void check_rows(Check *check)
{
    const ModelSpec *spec = check->spec;
    const double end = check->design->warmup + check->design->horizon;
    WarningList list = {check->diagnostics, .rest = "rows bring no job"};
    for (int i = 0; i < spec->arrival_count; i++) {
        const Arrival *row = &spec->arrivals[i];
        const Formula *first = formula_given(&row->at) ? &row->at : &row->every;
        const double earliest =
            formula_range(first, &check->any).low + formula_range(&row->lateness, &check->any).low;
        bool *silent = &check->faults.rows[i];
        *silent = row->count == 0 || is_switched_off(&row->when);
        if (*silent)
            continue;
        if (never_holds(check, &row->when)) {
            *silent = true;
            warning_list_add(&list, in_column(row->place, "when"),
                             "this row of %s brings no job: its condition can never hold",
                             arrival_words(check->arena, spec, i));
        } else if (formula_given(first) && earliest >= end && !row->resampled &&
                   !check->design->warmup_auto) {
            *silent = true;
            warning_list_add(&list, first->body->cell.place,
                             "this row of %s brings no job: the run ends at %s, before the first is due "
                             "(%s); lengthen the horizon",
                             arrival_words(check->arena, spec, i),
                             time_words(check->arena, &spec->clock, end),
                             text_excerpt(check->arena, first->body->cell.text));
        }
    }
    warning_list_close(&list);
}

/* Only the heads of unreachable chains are named, since mending one mends the rest. */
static void check_reach(Check *check)
{
    const Operations *operations = &check->spec->operations;
    for (int i = 0; i < check->spec->arrival_count; i++)
        check->reached[check->spec->arrivals[i].operation] = true;
    graph_mark_onward(operations, EDGES_ALL, check->reached);
    bool *explained = ARENA_COPY(check->arena, bool, check->reached, operations->count);
    WarningList list = {check->diagnostics, .rest = "operations are never reached"};
    for (int i = 0; i < operations->count; i++) {
        if (explained[i])
            continue;
        /* A name mistyped in a variant's row makes a new operation. */
        Suggestion suggestion = {.wanted = operations->items[i].name};
        const bool shown = list.count < WARNINGS_OF_A_KIND;
        for (int other = 0; shown && other < operations->count; other++) {
            if (check->reached[other])
                suggestion_offer(&suggestion, operations->items[other].name);
        }
        warning_list_add(&list, in_column(operations->items[i].place, "operation"),
                         "no job reaches \"%s\": no row of arrivals.csv, and no `next` of an operation that "
                         "is reached, leads there%s",
                         operations->items[i].name, suggestion_text(check->arena, &suggestion));
        explained[i] = true;
        if (shown)
            graph_mark_onward(operations, EDGES_ALL, explained);
    }
    warning_list_close(&list);
}

static bool lies_before_plan(const Formula *time)
{
    Range locals[LOCAL_COUNT] = {0};
    locals[LOCAL_DAY] = locals[LOCAL_CLOCK] = locals[LOCAL_WEEKDAY] = RANGE_NOT_NEGATIVE;
    return time->reads & READS_PLAN && formula_range(time, &(RangeScope){.locals = locals}).high < 0;
}

/* A job does not exist before it arrives, however early its first operation may begin. */
static void check_early_starts(const Check *check)
{
    const ModelSpec *spec = check->spec;
    bool *entered = ARENA_NEW(check->arena, bool, spec->operations.count);
    bool *early = ARENA_NEW(check->arena, bool, spec->operations.count);
    for (const Arrival *row = spec->arrivals; row < spec->arrivals + spec->arrival_count; row++) {
        entered[row->operation] = true;
        early[row->operation] |= formula_range(&row->lateness, &check->any).low < 0;
    }
    WarningList list = {check->diagnostics, .rest = "times lie before the jobs arrive"};
    for (int i = 0; i < spec->operations.count; i++) {
        const Operation *operation = &spec->operations.items[i];
        const Formula *time = lies_before_plan(&operation->due) ? &operation->due : &operation->earliest;
        if (entered[i] && !early[i] && lies_before_plan(time))
            warning_list_add(&list, time->body->cell.place,
                             "jobs arrive at \"%s\" no sooner than `planned`, so %s; to bring them earlier, "
                             "give their rows a negative `lateness`",
                             operation->name,
                             time == &operation->due ? "all of them are late" : "this has no effect");
    }
    warning_list_close(&list);
}

static bool is_call_column(const ModelSpec *spec, int attribute)
{
    for (int i = 0; i < spec->itineraries.column_count; i++)
        if (spec->itineraries.columns[i].here == attribute)
            return true;
    return false;
}

static void check_columns(const Check *check)
{
    const ModelSpec *spec = check->spec;
    WarningList list = {check->diagnostics, .rest = "columns are not read"};
    for (int i = spec->length + 1; i < spec->attribute_count; i++) {
        const Symbol *attribute = spec->attributes[i];
        if (spec->attribute_read[i] || !attribute->place.column ||
            g_ascii_strcasecmp(attribute->place.column, "set") == 0)
            continue;
        Suggestion suggestion = {.wanted = attribute->name};
        const bool of_calls = is_call_column(spec, i);
        EACH_COLUMN(column, (of_calls ? &CALLS_TABLE : &ARRIVALS_TABLE)->columns)
        suggestion_offer(&suggestion, column->name);
        suggestion_offer(&suggestion, "note");
        for (int other = 0; list.count < WARNINGS_OF_A_KIND && other < spec->attribute_count; other++) {
            if (spec->attribute_read[other])
                suggestion_offer(&suggestion, spec->attributes[other]->name);
        }
        warning_list_add(&list, attribute->place, "nothing reads the column \"%s\", so it has no effect%s",
                         attribute->name,
                         suggestion.best ? suggestion_text(check->arena, &suggestion)
                         : of_calls
                             ? "; a call has an arrival, a departure, a platform, a dwell, a pass and a note"
                             : "; remarks go in a column \"note\"");
    }
    warning_list_close(&list);
}

static void check_initial_levels(const Check *check)
{
    const Elements *elements = &check->spec->elements;
    Binder binder = {check->arena, diagnostics_new(), check->design->parameters};
    WarningList list = {check->diagnostics, .rest = "bunkers start above their capacity"};
    for (const Element *bunker = elements->items; bunker < elements->items + elements->count; bunker++) {
        if (bunker->kind != ELEMENT_BUNKER)
            continue;
        const double initial = round_half_up(formula_constant(&bunker->given.initial, &binder, 0));
        if (initial > bunker->capacity)
            warning_list_add(&list, bunker->given.initial.body->cell.place,
                             "%.10g is above the capacity of \"%s\", so it starts full, with %.10g", initial,
                             bunker->name, bunker->capacity);
    }
    warning_list_close(&list);
    diagnostics_free(binder.diagnostics);
}

/* NULL if it may occur. `always` is an earlier row of its control that always holds, or NULL. */
static const char *why_impossible(const Check *check, const Situation *situation, const Situation *always)
{
    if (always)
        return arena_printf(check->arena, "\"%s\" comes before it and always holds; put that row last",
                            always->name);
    if (never_holds(check, &situation->when))
        return "its `when` asks for more, or less, than the elements can show";
    bool follows = !situation->after.count;
    EACH_INDEX (operation, situation->after)
        follows = follows || check->reached[*operation];
    return follows ? NULL : "no job reaches an operation of its `after`";
}

static void check_situations(Check *check)
{
    const Controls *controls = &check->design->controls;
    WarningList list = {check->diagnostics, .rest = "situations can never occur"};
    for (const Control *control = controls->items; control < controls->items + controls->count; control++) {
        const Situation *always = NULL;
        EACH_INDEX (index, control->situations) {
            const Situation *situation = &controls->situations[*index];
            const bool on_purpose =
                is_switched_off(&situation->when) || (always && formula_reads_parameter(&always->when));
            const char *reason = why_impossible(check, situation, always);
            check->faults.situations[*index] = reason != NULL;
            if (reason && !on_purpose)
                warning_list_add(&list, situation->place, "the situation \"%s\" can never occur: %s",
                                 situation->name, reason);
            const bool holds = !formula_given(&situation->when) ||
                               range_must_hold(formula_range(&situation->when, &check->any));
            if (!always && holds && !situation->after.count)
                always = situation;
        }
    }
    warning_list_close(&list);
}

static KnownFaults check_all(Arena *arena, const Design *design, Diagnostics *diagnostics)
{
    const ModelSpec *spec = &design->spec;
    Check check = {design,
                   spec,
                   arena,
                   diagnostics,
                   {.state = state_bounds(arena, design)},
                   ARENA_NEW(arena, bool, spec->operations.count),
                   {ARENA_NEW(arena, bool, spec->operations.count),
                    ARENA_NEW(arena, bool, spec->arrival_count),
                    ARENA_NEW(arena, bool, design->controls.situation_count)}};
    check_rows(&check);
    check_reach(&check);
    check_early_starts(&check);
    check_timetable(arena, design, diagnostics);
    check_columns(&check);
    check_initial_levels(&check);
    check_situations(&check);
    check_idle_cells(arena, spec, check.reached, diagnostics);
    check_jobs(design, &check.faults, diagnostics);
    return check.faults;
}

void design_check(const Design *design, Diagnostics *diagnostics)
{
    Arena *arena = arena_new();
    check_all(arena, design, diagnostics);
    arena_free(arena);
}

KnownFaults design_known_faults(Arena *arena, const Design *design)
{
    return check_all(arena, design, NULL);
}
