#include "control/check/journey.h"

#include "control/check/journey_stay.h"
#include "control/check/journey_way.h"
#include "data/random/stream.h"
#include "operations/model/call_values.h"

#include <assert.h>
#include <stddef.h>

/* A cohort worth fewer draws than this has nearly left its loop, and is not followed further. */
#define NEGLIGIBLE 1e-5

enum { STEPS_PER_DRAW = 100, STEPS_PER_ROW = 30, LOOP_WAVES = 2000, COHORT_BYTES_LIMIT = 64 << 20 };

/* The cohorts that have done equally many operations. */
typedef struct {
    Arena *arena;
    GPtrArray *cohorts;
    GHashTable *alike;
} Wave;

typedef struct {
    guint hash;
    guint size;
    Cohort *cohort;
} CohortKey;

struct Journeys {
    const ModelSpec *spec;
    JourneyObserver observer;
    Arena *arena;
    const Range *state;
    WayFinder finder;
    StayRoom room;
    size_t size;                  /* of a cohort */
    Cohort *reached, *job, *sent; /* scratch */
    Wave next;
    double samples; /* of each row */
    long steps;     /* that are left */
    uint64_t draws;
};

/* Each word has its own factor, so that the processor can multiply several at once. */
static CohortKey key_of(Cohort *cohort, size_t size)
{
    uint64_t hash = 0, factor = 0x9e3779b97f4a7c15U, word;
    for (size_t at = offsetof(Cohort, operation); at < size;
         at += sizeof word, factor += 0xd1b54a32d192ed02U) {
        memcpy(&word, (const char *)cohort + at, sizeof word);
        hash += (word ^ word >> 32) * factor;
    }
    return (CohortKey){(guint)stream_key(hash, 0), (guint)size, cohort};
}

static guint hash_cohort(const void *key)
{
    return ((const CohortKey *)key)->hash;
}

static gboolean are_alike(const void *first, const void *second)
{
    const CohortKey *a = first, *b = second;
    const size_t from = offsetof(Cohort, operation);
    return memcmp((const char *)a->cohort + from, (const char *)b->cohort + from, a->size - from) == 0;
}

static Wave wave_new(void)
{
    return (Wave){arena_new(), g_ptr_array_new(), g_hash_table_new(hash_cohort, are_alike)};
}

static void wave_free(Wave wave)
{
    g_hash_table_unref(wave.alike);
    g_ptr_array_unref(wave.cohorts);
    arena_free(wave.arena);
}

/* A row gets fewer draws where there are many rows, or where each draw goes on to many tracks. */
static double draws_of_a_row(const ModelSpec *spec, int effort)
{
    int tracks = 0;
    for (int i = 0; i < spec->elements.count; i++)
        tracks = MAX(tracks, spec->elements.items[i].places.count);
    return fmax(1, effort * fmin(1, 4.0 / spec->arrival_count) * (tracks > 4 ? 4.0 / tracks : 1));
}

Journeys *journeys_new(const Design *design, int effort, JourneyObserver observer)
{
    const ModelSpec *spec = &design->spec;
    Arena *arena = arena_new();
    Journeys *journeys = ARENA_NEW(arena, Journeys, 1);
    const size_t size = sizeof(Cohort) + (size_t)spec->attribute_count * sizeof(Range);
    *journeys = (Journeys){
        .spec = spec,
        .observer = observer,
        .arena = arena,
        .state = state_bounds(arena, design),
        .room = {.amounts = ARENA_NEW(arena, Range, spec->operations.transfer_limit),
                 .cleared = ARENA_NEW(arena, double, spec->layout.count)},
        .size = size,
        .reached = arena_alloc(arena, size),
        .job = arena_alloc(arena, size),
        .sent = arena_alloc(arena, size),
        .next = wave_new(),
        .samples = draws_of_a_row(spec, effort),
        .steps = (long)effort * STEPS_PER_DRAW +
                 (long)STEPS_PER_ROW * (spec->arrival_count + spec->operations.count + spec->layout.count +
                                        spec->itineraries.call_count),
    };
    way_finder_open(&journeys->finder, spec, journeys->state, 400 + (unsigned)effort);
    return journeys;
}

void journeys_free(Journeys *journeys)
{
    wave_free(journeys->next);
    way_finder_close(&journeys->finder);
    arena_free(journeys->arena);
}

static void abandon(const Journeys *journeys, const Cohort *cohort)
{
    if (journeys->observer.abandon)
        journeys->observer.abandon(journeys->observer.context, cohort->operation);
}

static void add_to_wave(Journeys *journeys, Cohort *cohort)
{
    assert(cohort->operation >= 0 && cohort->operation < journeys->spec->operations.count);
    Wave *wave = &journeys->next;
    CohortKey key = key_of(cohort, journeys->size);
    const CohortKey *known = g_hash_table_lookup(wave->alike, &key);
    if (known) {
        known->cohort->rate += cohort->rate;
        known->cohort->samples += cohort->samples;
    } else if (wave->cohorts->len * journeys->size > COHORT_BYTES_LIMIT) {
        abandon(journeys, cohort);
    } else {
        key.cohort = arena_copy(wave->arena, cohort, journeys->size);
        g_ptr_array_add(wave->cohorts, key.cohort);
        g_hash_table_add(wave->alike, ARENA_COPY(wave->arena, CohortKey, &key, 1));
    }
}

static bool any_random(const Assignment *assignments, int count)
{
    bool random = false;
    for (int i = 0; i < count; i++)
        random = random || assignments[i].value.reads & READS_RANDOM;
    return random;
}

static void assign(Journeys *journeys, Cohort *cohort, const Assignment *assignments, int count)
{
    for (int i = 0; i < count; i++) {
        const RangeScope scope = {journeys->state, cohort->attributes, NULL, RANDOM_AS_DRAW,
                                  .key = stream_key(0, journeys->draws++)};
        Range value = formula_range(&assignments[i].value, &scope);
        if (assignments[i].attribute < journeys->spec->elements.unit_count)
            value = (Range){round_half_up(value.low), round_half_up(value.high)};
        cohort->attributes[assignments[i].attribute] = value;
    }
}

typedef struct {
    const Journeys *journeys;
    Cohort *cohort;
} CohortAtCall;

static void set_call_value(void *context, int attribute, const Formula *value, int call)
{
    (void)call;
    const CohortAtCall *at = context;
    const RangeScope scope = {at->journeys->state, at->cohort->attributes, NULL, RANDOM_AS_MEAN, .key = 0};
    at->cohort->attributes[attribute] =
        value->shape <= SHAPE_CONSTANT ? range_at(value->value) : formula_range(value, &scope);
}

/* Puts the cohort that many calls further, if its row has calls. It keeps the times as they are written. */
static void pass_calls(const Journeys *journeys, Cohort *cohort, int count)
{
    const ModelSpec *spec = journeys->spec;
    const Arrival *row = &spec->arrivals[cohort->row];
    if (row->itinerary < 0)
        return;
    const Itinerary *itinerary = &spec->itineraries.items[row->itinerary];
    const int reached = (int)cohort->attributes[spec->itineraries.reached].low + count;
    const CallProgress progress = {itinerary, MIN(reached, itinerary->count), 0, row->at.value, row};
    call_values_give(spec, &progress, set_call_value, &(CohortAtCall){journeys, cohort});
}

static bool is_past_last_call(const ModelSpec *spec, const Cohort *cohort, int operation)
{
    return spec->arrivals[cohort->row].itinerary >= 0 &&
           cohort->attributes[spec->itineraries.left].high == 0 &&
           operation_needs_call(&spec->operations.items[operation]);
}

/* A share of `from` reaches its operation, with the attributes of `row` if it is new. */
static void set_out(Journeys *journeys, const Cohort *from, double share, const Arrival *row)
{
    const Operation *operation = &journeys->spec->operations.items[from->operation];
    if (from->samples * share < NEGLIGIBLE)
        return;
    const bool random = any_random(operation->sets, operation->set_count) ||
                        (row && any_random(row->attributes, row->attribute_count));
    const int draws = random ? (int)fmax(1, fmin(journeys->samples, round(from->samples * share))) : 1;
    journeys->steps -= draws - 1;
    for (int i = 0; i < draws; i++) {
        Cohort *cohort = memcpy(journeys->reached, from, journeys->size);
        cohort->rate *= share / draws;
        cohort->samples *= share / draws;
        if (row) {
            assign(journeys, cohort, row->attributes, row->attribute_count);
            pass_calls(journeys, cohort, !row->approaches);
        }
        assign(journeys, cohort, operation->sets, operation->set_count);
        add_to_wave(journeys, cohort);
    }
}

void journeys_add(Journeys *journeys, int row, double rate)
{
    const Arrival *arrival = &journeys->spec->arrivals[row];
    Cohort *cohort = memset(journeys->sent, 0, journeys->size);
    *cohort =
        (Cohort){row, isnan(rate) ? 0 : rate,       journeys->samples, arrival->operation, arrival->origin,
                 -1,  .uncertain = isnan(rate) != 0};
    set_out(journeys, cohort, 1, arrival);
}

/* Sends a share of the cohort along an edge. A new job holds nothing, and a spawned one carries nothing. */
static void send(Journeys *journeys, const Cohort *job, Edge edge, Range share)
{
    if (!(share.high > 0) || is_past_last_call(journeys->spec, job, edge.to))
        return;
    Cohort *sent = memcpy(journeys->sent, job, journeys->size);
    sent->operation = edge.to;
    sent->uncertain |= !range_is_point(share);
    if (!(edge.kind & EDGES_OF_JOB)) {
        sent->track_name = -1;
        sent->holding_count = 0;
    }
    memset(sent->holdings + sent->holding_count, 0,
           (size_t)(HOLDING_LIMIT - sent->holding_count) * sizeof(HeldElement));
    for (int unit = 0; edge.kind == EDGE_SPAWN && unit < journeys->spec->elements.unit_count; unit++)
        sent->attributes[unit] = range_at(0);
    set_out(journeys, sent, range_is_point(share) ? fmin(1, share.low) : 0.5, NULL);
}

static void send_onward(Journeys *journeys, const Stay *stay, const Cohort *job)
{
    const Variant *variant = stay->way->variant;
    Range rest = range_at(1);
    EACH_VARIANT_EDGE (chance, variant, EDGE_CHANCE) {
        RangeScope scope = stay->scope;
        scope.random = RANDOM_AS_RANGE;
        const Range share = formula_range(chance.amount, &scope);
        send(journeys, job, chance, share);
        rest = (Range){rest.low - share.high, rest.high - fmax(0, share.low)};
    }
    EACH_VARIANT_EDGE (next, variant, EDGE_NEXT)
        if (rest.high > FORMULA_EPSILON)
            send(journeys, job, next, rest);
    EACH_VARIANT_EDGE (offspring, variant, EDGE_SPAWN | EDGE_SPLIT)
        send(journeys, job, offspring, range_at(1));
}

/* Whether the same operations follow, whichever way is taken. */
static bool ways_meet_again(const Visit *visit)
{
    for (const CohortWay *way = visit->ways; visit->variant_count > 1 && way < visit->ways + visit->way_count;
         way++) {
        const Variant *variant = way->variant;
        if (variant->next != visit->ways->variant->next || variant->chance_count || variant->spawn.count ||
            variant->split_count)
            return false;
    }
    return !visit->operation->is_stand;
}

static void visit_operation(Journeys *journeys, const Cohort *cohort)
{
    const Visit visit = ways_find(&journeys->finder, cohort);
    const Operation *operation = visit.operation;
    journeys->steps -= MAX(1, visit.way_count);
    if (journeys->observer.reach)
        journeys->observer.reach(journeys->observer.context, &visit);
    /* The state decides how many jobs time out, unless none of them can start. */
    EACH_EDGE (edge, operation, EDGE_BRANCH | EDGE_TIMEOUT)
        send(journeys, cohort, edge, (Range){edge.kind == EDGE_BRANCH || visit.way_count == 0, 1});
    const bool sure = ways_meet_again(&visit);
    for (const CohortWay *way = visit.ways; way < visit.ways + visit.way_count; way++) {
        Cohort *job = memcpy(journeys->job, cohort, journeys->size);
        const Stay stay = stay_begin(journeys->spec, journeys->state, &visit, way, job, &journeys->room);
        if (journeys->observer.stay)
            journeys->observer.stay(journeys->observer.context, &stay, job);
        stay_end(journeys->spec, &stay, job);
        if (way->variant->to_next_call)
            pass_calls(journeys, job, 1);
        job->rate *= way->share;
        job->samples *= way->share;
        job->uncertain |= !sure;
        send_onward(journeys, &stay, job);
    }
}

void journeys_follow(Journeys *journeys)
{
    for (int waves = LOOP_WAVES + journeys->spec->operations.count; journeys->next.cohorts->len; waves--) {
        const Wave wave = journeys->next;
        journeys->next = wave_new();
        for (unsigned i = 0; i < wave.cohorts->len; i++) {
            const Cohort *cohort = g_ptr_array_index(wave.cohorts, i);
            if (waves > 0 && journeys->steps > 0)
                visit_operation(journeys, cohort);
            else
                abandon(journeys, cohort);
        }
        wave_free(wave);
    }
}
