#include "optimize/plan/diary.h"

#include <string.h>

/* A wait is put down to at most this many other visits, which are the latest. */
enum { MOST_BLOCKERS = 3 };

/* One request for members or pieces. */
typedef struct {
    int visit, train;
    double asked, granted;
    int count, blockers[MOST_BLOCKERS];
} Taking;

Diary *diary_new(const PlanProblem *problem)
{
    Diary *diary = g_new(Diary, 1);
    *diary = (Diary){.problem = problem,
                     .visits = g_array_new(false, false, sizeof(PlanVisit)),
                     .waits = g_array_new(false, false, sizeof(PlanWait)),
                     .pieces = g_array_new(false, false, sizeof(int)),
                     .takers = g_array_new(false, false, sizeof(int)),
                     .latest = g_array_new(false, false, sizeof(int))};
    return diary;
}

void diary_free(Diary *diary)
{
    GArray *arrays[] = {diary->visits, diary->waits, diary->pieces, diary->takers, diary->latest};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_array_unref(arrays[i]);
    g_free(diary);
}

void diary_clear(Diary *diary)
{
    g_array_set_size(diary->visits, 0);
    g_array_set_size(diary->waits, 0);
    g_array_set_size(diary->pieces, 0);
    diary->taken = 0;
}

void diary_open(Diary *diary, const Design *design)
{
    g_array_set_size(diary->latest, 0);
    g_array_set_size(diary->takers, (guint)design->spec.elements.member_count + 1);
    memset(diary->takers->data, -1, diary->takers->len * sizeof(int));
}

/* A block may have been noted for a start that never came. */
void diary_close(Diary *diary)
{
    while (diary->waits->len &&
           !diary_visit(diary, g_array_index(diary->waits, PlanWait, diary->waits->len - 1).visit))
        g_array_set_size(diary->waits, diary->waits->len - 1);
}

unsigned diary_kinds(const Diary *diary)
{
    return 1U << TRACE_START | (diary->problem->design->spec.layout.signalled ? 1U << TRACE_BLOCK : 0);
}

static int *latest_visit(const Diary *diary, uint64_t job)
{
    const int none = -1;
    while (diary->latest->len <= job)
        g_array_append_val(diary->latest, none);
    return &g_array_index(diary->latest, int, job);
}

static void add_blocker(Taking *taking, int blocker)
{
    int earliest = 0;
    for (int i = 0; i < taking->count; i++) {
        if (taking->blockers[i] == blocker)
            return;
        earliest = taking->blockers[i] < taking->blockers[earliest] ? i : earliest;
    }
    if (taking->count < MOST_BLOCKERS)
        taking->blockers[taking->count++] = blocker;
    else if (blocker > taking->blockers[earliest])
        taking->blockers[earliest] = blocker;
}

/* `passed` is the piece if a train that only passes it has freed it by the end of its move; otherwise -1. */
static void take(Diary *diary, Taking *taking, int member, int passed)
{
    int *taker = &g_array_index(diary->takers, int, member);
    const PlanVisit *other = taking->granted > taking->asked ? diary_visit(diary, *taker) : NULL;
    if (other && other->at.train != taking->train &&
        (passed < 0 || passed == other->track || other->end > taking->asked))
        add_blocker(taking, *taker);
    *taker = taking->visit;
    diary->taken++;
}

static void take_route(Diary *diary, Taking *taking, const Layout *layout, const TraceEvent *trace)
{
    for (const int *piece = trace->route; piece < trace->route + trace->route_count; piece++)
        if (layout->pieces[*piece].kind != PIECE_BOUNDARY)
            take(diary, taking, layout->pieces[*piece].member, layout->signalled ? -1 : *piece);
}

static int target_of(const ModelSpec *spec, const TraceEvent *trace)
{
    const Variant *variant = &spec->operations.items[trace->operation].variants[trace->variant];
    if (!variant_moves_train(variant))
        return -1;
    const Reference *place = &variant->move->to.place;
    const double text = place->attribute < 0 ? 0 : trace->attributes[place->attribute];
    return text > 0 && text < spec->text_count ? place->by_text[(int)text] : place->element;
}

static void note_start(Diary *diary, Taking *taking, const ModelSpec *spec, const TraceEvent *trace)
{
    const bool calls = day_plan_itinerary(spec->plan, spec, taking->train);
    int *latest = latest_visit(diary, trace->job);
    const PlanVisit visit = {
        .at = {taking->train, trace->operation, calls ? day_plan_call(spec, trace->attributes) : CALL_ANY},
        .variant = trace->variant,
        .target = target_of(spec, trace),
        .track = trace->route_count ? trace->route[trace->route_count - 1] : -1,
        .route = (int)diary->pieces->len,
        .route_count = trace->route_count ? trace->route_count + 1 : 0,
        .previous = *latest,
        .ready = trace->ready,
        .start = trace->time,
        .end = trace->time + trace->value,
        .length = trace->attributes[spec->length]};
    *latest = taking->visit;
    g_array_append_val(diary->visits, visit);
    for (int i = 0; i < trace->count; i++)
        take(diary, taking, trace->items[i], -1);
    if (!trace->route_count)
        return;
    g_array_append_val(diary->pieces, trace->origin);
    g_array_append_vals(diary->pieces, trace->route, (guint)trace->route_count);
    if (!spec->layout.signalled)
        take_route(diary, taking, &spec->layout, trace);
}

void diary_note(Diary *diary, const ModelSpec *spec, const TraceEvent *trace)
{
    Taking taking = {.visit = (int)diary->visits->len,
                     .train = day_plan_train(spec, trace->train, trace->flow),
                     .asked = trace->ready,
                     .granted = trace->time};
    if (!spec->plan->arrivals[taking.train].count)
        return;
    if (trace->kind == TRACE_START) {
        note_start(diary, &taking, spec, trace);
    } else {
        /* The first block of a move is locked just before its start is told. */
        taking.visit = trace->metres > 0 ? *latest_visit(diary, trace->job) : taking.visit;
        taking.asked = trace->asked;
        take_route(diary, &taking, &spec->layout, trace);
    }
    for (int i = 0; taking.visit >= 0 && i < taking.count; i++) {
        const PlanWait wait = {taking.visit, taking.blockers[i], taking.granted - taking.asked};
        g_array_append_val(diary->waits, wait);
    }
}
