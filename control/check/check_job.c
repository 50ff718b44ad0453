#include "control/check/check_job.h"

#include "control/check/check_names.h"
#include "data/random/stream.h"

#include <glib.h>

enum { EFFORT = 64, DRAWS_OF_A_TIME = 2048 };

/* The change in a mean time beyond which the tick is too coarse. Rounding moves a time by half a tick at
 * most. */
#define DISTORTION 0.02

/* A time as it is meant, and as the tick rounds it. */
typedef struct {
    double meant, rounded, weight;
} Rounding;

typedef struct {
    Obstacle obstacle;
    const Variant *variant; /* NULL while no job is stuck */
    int row;
    bool startable;              /* by some job */
    Rounding *durations, *spans; /* by variant */
} OperationVerdict;

typedef struct {
    const ModelSpec *spec;
    Arena *arena;
    OperationVerdict *verdicts; /* by operation */
    WarningList dead_variants;
    GHashTable *reported; /* variants */
    uint64_t draws;
    NameCheck names;
} JobCheck;

static const char *bunker_words(const JobCheck *check, const Obstacle *obstacle)
{
    const Elements *elements = &check->spec->elements;
    const Element *bunker = &elements->items[obstacle->element];
    const char *unit = elements->units[bunker->unit];
    if (obstacle->kind == OBSTACLE_STOCK && obstacle->limit < bunker->capacity)
        return arena_printf(
            check->arena,
            "it takes %.10g %s from \"%s\", which starts with %.10g, and nothing is ever put there",
            obstacle->amount, unit, bunker->name, obstacle->limit);
    return arena_printf(check->arena, "it %s %.10g %s %s \"%s\", whose capacity is %.10g",
                        obstacle->kind == OBSTACLE_STOCK ? "takes" : "puts", obstacle->amount, unit,
                        obstacle->kind == OBSTACLE_STOCK ? "from" : "into", bunker->name, obstacle->limit);
}

static const char *obstacle_words(const JobCheck *check, const Obstacle *obstacle)
{
    Arena *arena = check->arena;
    if (obstacle->kind == OBSTACLE_CONDITION)
        return "the `when` of none of its rows can hold for them";
    const Element *element = &check->spec->elements.items[obstacle->element];
    switch (obstacle->kind) {
    case OBSTACLE_POOL:
        return arena_printf(arena, "it needs %.10g of \"%s\", which has %.10g", obstacle->amount,
                            element->name, obstacle->limit);
    case OBSTACLE_OWN_HOLD:
        return arena_printf(arena,
                            "it needs %.10g of \"%s\", but the job itself holds %.10g of the %d, and what it "
                            "holds does not count towards a need",
                            obstacle->amount, element->name, element->member_count - obstacle->limit,
                            element->member_count);
    case OBSTACLE_HOURS:
        return arena_printf(arena, "the `hours` of \"%s\" and of the others that it needs never overlap",
                            element->name);
    case OBSTACLE_UNBUILT:
        return arena_printf(arena, "no track of \"%s\" exists in this design", element->name);
    case OBSTACLE_LENGTH:
        return arena_printf(
            arena, "a train of %.6g m is too long for \"%s\", %s %.6g m", obstacle->amount, element->name,
            element->kind == ELEMENT_GROUP ? "whose longest track has" : "which has", obstacle->limit);
    case OBSTACLE_ROUTE:
        return arena_printf(arena, "no route leads from \"%s\" to %s\"%s\" (a reversal takes two moves)",
                            check->spec->layout.pieces[obstacle->origin].name,
                            element->kind == ELEMENT_GROUP ? "a track that is long enough in " : "",
                            element->name);
    default:
        return bunker_words(check, obstacle);
    }
}

static Place obstacle_place(const Variant *variant, const Obstacle *obstacle)
{
    static const char *const columns[] = {
        [OBSTACLE_CONDITION] = "when", [OBSTACLE_STOCK] = "take",  [OBSTACLE_ROOM] = "put",
        [OBSTACLE_UNBUILT] = "move",   [OBSTACLE_LENGTH] = "move", [OBSTACLE_ROUTE] = "move",
    };
    Place place = variant->place;
    place.column = columns[obstacle->kind];
    for (int i = 0; i < variant->need_count; i++) {
        if (obstacle->formula == &variant->needs[i].amount)
            place.column = variant->needs[i].hold ? "hold" : "use";
    }
    return place;
}

/* Other variants may stand in for this one, but no parameter and no job could make it start. */
static bool is_dead(const ModelSpec *spec, const Obstacle *obstacle)
{
    if (obstacle->kind != OBSTACLE_POOL && obstacle->kind != OBSTACLE_STOCK &&
        obstacle->kind != OBSTACLE_ROOM)
        return false;
    const Element *element = &spec->elements.items[obstacle->element];
    return obstacle->formula->shape == SHAPE_CONSTANT && !formula_reads_parameter(obstacle->formula) &&
           obstacle->limit > 0 && element->kind != ELEMENT_GROUP &&
           !formula_reads_parameter(&element->given.count) &&
           !formula_reads_parameter(&element->given.capacity) &&
           !formula_reads_parameter(&element->given.initial);
}

static void note_reach(void *context, const Visit *visit)
{
    JobCheck *check = context;
    const Operation *operation = visit->operation;
    OperationVerdict *verdict = &check->verdicts[operation->index];
    name_check_visit(&check->names, visit);
    verdict->startable |= visit->way_count > 0;
    for (int i = 0; i < operation->variant_count; i++) {
        const Obstacle *obstacle = &visit->obstacles[i];
        const Variant *variant = &operation->variants[i];
        const bool tells_more = !verdict->variant || (verdict->obstacle.kind == OBSTACLE_CONDITION &&
                                                      obstacle->kind != OBSTACLE_CONDITION);
        if (!visit->way_count && tells_more) {
            verdict->obstacle = *obstacle;
            verdict->variant = variant;
            verdict->row = visit->cohort->row;
        } else if (visit->way_count && is_dead(check->spec, obstacle) &&
                   g_hash_table_add(check->reported, (void *)variant)) {
            warning_list_add(&check->dead_variants, obstacle_place(variant, obstacle),
                             "this variant of \"%s\" can never start: %s", operation->name,
                             obstacle_words(check, obstacle));
        }
    }
}

static void round_time(JobCheck *check, Rounding *rounding, const Formula *formula, RangeScope scope,
                       double share)
{
    const Clock *clock = &check->spec->clock;
    scope.random = RANDOM_AS_MEAN;
    const Range mean = formula_range(formula, &scope);
    const bool drawn = formula->reads & READS_RANDOM && mean.low < clock->tick / (2 * DISTORTION);
    const int draws = drawn ? (int)fmin(DRAWS_OF_A_TIME, ceil(DRAWS_OF_A_TIME * share)) : 1;
    scope.random = RANDOM_AS_DRAW;
    for (int i = 0; formula_given(formula) && range_is_point(mean) && i < draws; i++) {
        scope.key = stream_key(0, check->draws++);
        const double time = fmax(0, drawn ? formula_range(formula, &scope).low : mean.low);
        rounding->meant += time * share / draws;
        rounding->rounded += clock_time(clock, clock_span(clock, time)) * share / draws;
        rounding->weight += share / draws;
    }
}

static void note_stay(void *context, const Stay *stay, const Cohort *job)
{
    JobCheck *check = context;
    const Operation *operation = stay->visit->operation;
    const Variant *variant = stay->way->variant;
    const OperationVerdict *verdict = &check->verdicts[operation->index];
    const int index = variant->number;
    const double share = job->samples * stay->way->share / EFFORT;
    const Formula running = {.shape = range_is_point(stay->duration) ? SHAPE_CONSTANT : SHAPE_ABSENT,
                             .value = stay->duration.low};
    round_time(check, &verdict->durations[index],
               formula_given(&variant->duration) ? &variant->duration : &running, stay->scope, share);
    for (int i = 0; i < variant->need_count; i++)
        round_time(check, &verdict->spans[index], &variant->needs[i].span, stay->scope, share);
}

static void report_rounding(const JobCheck *check, WarningList *list, Rounding rounding, Place place,
                            const char *column, const char *name)
{
    const Clock *clock = &check->spec->clock;
    const double meant = rounding.meant / rounding.weight;
    if (!(fabs(rounding.rounded - rounding.meant) > DISTORTION * rounding.meant) ||
        meant < clock->tick * 1e-6 || rounding.rounded / rounding.weight >= clock_time(clock, TICK_LIMIT))
        return;
    place.column = column;
    warning_list_add(
        list, place,
        "the tick of %s rounds this time of \"%s\" from %s to %s on average; a finer tick costs nothing",
        time_words(check->arena, clock, clock->tick), name, time_words(check->arena, clock, meant),
        time_words(check->arena, clock, rounding.rounded / rounding.weight));
}

static void check_time(JobCheck *check, WarningList *list, const Formula *formula, const char *name)
{
    if (!formula_given(formula))
        return;
    Rounding rounding = {0};
    round_time(check, &rounding, formula, (RangeScope){0}, 1);
    report_rounding(check, list, rounding, formula->body->cell.place, formula->body->cell.place.column, name);
}

static void check_tick(JobCheck *check, Diagnostics *diagnostics)
{
    const ModelSpec *spec = check->spec;
    WarningList list = {diagnostics, .rest = "times are distorted by the tick"};
    for (int i = 0; i < spec->operations.count; i++) {
        const Operation *operation = &spec->operations.items[i];
        for (int v = 0; v < operation->variant_count; v++) {
            const Place place = operation->variants[v].place;
            report_rounding(check, &list, check->verdicts[i].durations[v], place, "duration",
                            operation->name);
            report_rounding(check, &list, check->verdicts[i].spans[v], place, "use", operation->name);
        }
    }
    for (const Arrival *row = spec->arrivals; row < spec->arrivals + spec->arrival_count; row++)
        check_time(check, &list, &row->every, spec->flows[row->flow]);
    for (const Outage *outage = spec->outages; outage < spec->outages + spec->outage_count; outage++) {
        if (outage->closure_count)
            check_time(check, &list, &outage->duration, spec->elements.items[outage->closures->element].name);
    }
    warning_list_close(&list);
}

static void report_stuck(const JobCheck *check, const KnownFaults *faults, Diagnostics *diagnostics)
{
    const ModelSpec *spec = check->spec;
    WarningList list = {diagnostics, .rest = "operations have jobs that can never start"};
    for (int i = 0; i < spec->operations.count; i++) {
        const Operation *operation = &spec->operations.items[i];
        const OperationVerdict *verdict = &check->verdicts[i];
        /* A timeout turns away the jobs that do not suit; at a stand, jobs wait to be fetched. */
        const bool turned_away = formula_given(&operation->timeout) &&
                                 (verdict->startable || verdict->obstacle.kind == OBSTACLE_CONDITION);
        if (!verdict->variant || turned_away || operation->is_stand)
            continue;
        faults->operations[i] = true;
        warning_list_add(&list, obstacle_place(verdict->variant, &verdict->obstacle),
                         "%s of %s can never start \"%s\": %s", verdict->startable ? "some jobs" : "jobs",
                         arrival_words(check->arena, spec, verdict->row), operation->name,
                         obstacle_words(check, &verdict->obstacle));
    }
    warning_list_close(&list);
}

void check_jobs(const Design *design, const KnownFaults *faults, Diagnostics *diagnostics)
{
    const ModelSpec *spec = &design->spec;
    Arena *arena = arena_new();
    JobCheck check = {spec,
                      arena,
                      ARENA_NEW(arena, OperationVerdict, spec->operations.count),
                      {diagnostics, .rest = "variants can never start"},
                      g_hash_table_new(NULL, NULL),
                      0,
                      name_check_open(arena, spec, diagnostics)};
    for (int i = 0; i < spec->operations.count; i++) {
        check.verdicts[i].durations = ARENA_NEW(arena, Rounding, spec->operations.items[i].variant_count);
        check.verdicts[i].spans = ARENA_NEW(arena, Rounding, spec->operations.items[i].variant_count);
    }
    Journeys *journeys = journeys_new(design, EFFORT, (JourneyObserver){note_reach, note_stay, NULL, &check});
    for (int row = 0; row < spec->arrival_count; row++) {
        if (!faults->rows[row])
            journeys_add(journeys, row, 1);
    }
    journeys_follow(journeys);
    journeys_free(journeys);
    name_check_close(&check.names);
    warning_list_close(&check.dead_variants);
    report_stuck(&check, faults, diagnostics);
    check_tick(&check, diagnostics);
    g_hash_table_unref(check.reported);
    arena_free(arena);
}
