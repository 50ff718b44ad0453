#include "optimize/plan/amend.h"

#include "data/random/stream.h"
#include "operations/movement/move_query.h"
#include "optimize/plan/detour.h"

/* A change is drawn this many times before the search takes it that there is none. A train's neighbours are
 * among this many starts on either side. */
enum { ATTEMPTS = 40, NEIGHBOURHOOD = 12 };

/* What a change has lost each time that it was tried. */
typedef struct {
    uint64_t change;
    int count;
    double least;
} PlanLesson;

struct Amender {
    const PlanProblem *problem;
    const ModelSpec *spec;
    uint64_t key;
    Router *router; /* NULL if there is no layout */
    GHashTable *lessons;
    /* These concern the change that is being drawn. */
    GArray *rows;
    const Diary *diary;
};

Amender *amender_new(const PlanProblem *problem, uint64_t key)
{
    const ModelSpec *spec = &problem->design->spec;
    Amender *amender = g_new(Amender, 1);
    *amender = (Amender){.problem = problem,
                         .spec = spec,
                         .key = key,
                         .router = spec->layout.count ? router_new(&spec->layout) : NULL,
                         .lessons = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL)};
    return amender;
}

void amender_free(Amender *amender)
{
    if (amender->router)
        router_free(amender->router);
    g_hash_table_unref(amender->lessons);
    g_free(amender);
}

double amender_share(Amender *amender)
{
    amender->key = stream_key(amender->key, 0);
    return stream_uniform(amender->key);
}

void amender_learn(Amender *amender, uint64_t change, double loss)
{
    PlanLesson *lesson = g_hash_table_lookup(amender->lessons, &change);
    if (!lesson)
        g_hash_table_add(amender->lessons,
                         lesson = g_memdup2(&(PlanLesson){change, 0, loss}, sizeof *lesson));
    lesson->count++;
    lesson->least = fmin(lesson->least, loss);
}

bool amender_doubts(Amender *amender, uint64_t change, double bearable)
{
    const PlanLesson *lesson = g_hash_table_lookup(amender->lessons, &change);
    return !change ||
           (lesson && lesson->least > bearable && amender_share(amender) * (1 + 2 * lesson->count) > 1);
}

static int roll(Amender *amender, guint count)
{
    return (int)(amender_share(amender) * count);
}

static bool chance(Amender *amender, double share)
{
    return amender_share(amender) < share;
}

static const Operation *operation_of(const Amender *amender, const PlanVisit *visit)
{
    return &amender->spec->operations.items[visit->at.operation];
}

/* The latest visit of that job to an open operation, which may be this one; or NULL. */
static const PlanVisit *decision_of(const Amender *amender, const PlanVisit *visit)
{
    while (visit && !amender->problem->open[visit->at.operation])
        visit = diary_visit(amender->diary, visit->previous);
    return visit;
}

static const PlanVisit *any_visit(Amender *amender)
{
    return diary_visit(amender->diary, roll(amender, amender->diary->visits->len));
}

/* A train that waited, and one that it waited for. Both are NULL if no train waited. */
typedef struct {
    const PlanVisit *waiting, *blocker;
} PlanConflict;

/* The longer of two waits is taken, since there is more to gain. */
static PlanConflict any_conflict(Amender *amender)
{
    const GArray *waits = amender->diary->waits;
    if (!waits->len)
        return (PlanConflict){0};
    const PlanWait *one = &g_array_index(waits, PlanWait, roll(amender, waits->len));
    const PlanWait *other = &g_array_index(waits, PlanWait, roll(amender, waits->len));
    one = amender->problem->random && other->time > one->time ? other : one;
    return (PlanConflict){diary_visit(amender->diary, one->visit), diary_visit(amender->diary, one->blocker)};
}

/* `side` is -1 for an earlier visit, and 1 for a later one. */
static const PlanVisit *any_neighbour(Amender *amender, const PlanVisit *visit, int side)
{
    const int index = (int)(visit - diary_visit(amender->diary, 0));
    return diary_visit(amender->diary, index + side * (1 + roll(amender, NEIGHBOURHOOD)));
}

/* NULL if the row that was drawn may not be changed. */
static PlanRow *any_row(Amender *amender)
{
    PlanRow *row =
        amender->rows->len ? plan_row(amender->rows, (guint)roll(amender, amender->rows->len)) : NULL;
    return row && amender->problem->open[row->at.operation] ? row : NULL;
}

/* Drops the open rows by which `train` gives way to `other`. An `other` of 0 stands for any, on either side.
 */
static bool drop_giving_way(Amender *amender, int train, int other)
{
    const guint before = amender->rows->len;
    for (guint i = before; i-- > 0;) {
        const PlanRow *row = plan_row(amender->rows, i);
        const bool meant = other ? row->at.train == train && row->other.train == other
                                 : row->at.train == train || row->other.train == train;
        if (meant && row->other.train && amender->problem->open[row->at.operation])
            g_array_remove_index_fast(amender->rows, i);
    }
    return amender->rows->len < before;
}

/* A limit on a hold is a whole number of minutes, and is more than the time, which is in time_unit. */
static Tick hold_above(const Amender *amender, double time)
{
    const Clock *clock = &amender->spec->clock;
    return MAX(1, clock_span(clock, ceil((time * clock->unit_seconds + 1) / 60) * 60 / clock->unit_seconds));
}

/* Lets `first` start before `held`, which had started earlier. Where trains come late, no train is held
 * without a limit. That is drawn around what this replication needed. */
static bool swap_order(Amender *amender, const PlanVisit *held, const PlanVisit *first)
{
    if (!held || !first || held->at.train == first->at.train)
        return false;
    if (drop_giving_way(amender, first->at.train, held->at.train) && chance(amender, 0.5))
        return true;
    const double needed = fmax(0, first->ready - held->ready) * (1 + amender_share(amender));
    plan_put(amender->rows,
             (PlanRow){.at = held->at,
                       .variant = -1,
                       .other = first->at,
                       .hold = amender->problem->random ? hold_above(amender, needed) : TICK_NEVER});
    return true;
}

static bool give_way_to_waiting(Amender *amender)
{
    const PlanConflict conflict = any_conflict(amender);
    return swap_order(amender, decision_of(amender, conflict.blocker), conflict.waiting);
}

static bool give_way_to_neighbour(Amender *amender)
{
    const PlanVisit *held = decision_of(amender, any_visit(amender));
    const PlanVisit *first = held ? decision_of(amender, any_neighbour(amender, held, 1)) : NULL;
    return first && first > held && (!amender->problem->random || chance(amender, 0.2)) &&
           swap_order(amender, held, first);
}

static bool change_hold(Amender *amender)
{
    PlanRow *row = any_row(amender);
    if (!row || !row->hold || row->hold == TICK_NEVER)
        return false;
    row->hold = hold_above(amender, clock_time(&amender->spec->clock, row->hold) *
                                        (chance(amender, 0.5) ? 0.45 : 1.5));
    return true;
}

/* Tracks belong to one variant, and a route to one track. So the later decisions go when an earlier one
 * changes. */
static void choose(Amender *amender, PlanRow chosen)
{
    for (guint i = amender->rows->len; i-- > 0;) {
        const PlanRow *row = plan_row(amender->rows, i);
        if (plan_points_equal(row->at, chosen.at) && plan_row_decision(row) > plan_row_decision(&chosen) &&
            plan_row_decision(row) != DECIDES_WAIT)
            g_array_remove_index_fast(amender->rows, i);
    }
    plan_put(amender->rows, chosen);
}

static bool choose_track(Amender *amender, const PlanVisit *visit, int piece)
{
    const PlanProblem *problem = amender->problem;
    const Indices places = amender->spec->elements.items[visit->target].places;
    int position = 0;
    while (position < places.count && places.items[position] != piece)
        position++;
    if (position == places.count || !piece_fits(&amender->spec->layout.pieces[piece], visit->length))
        return false;
    /* A train that came to its track by giving way may be sent there at once instead. */
    if (piece == visit->track && !drop_giving_way(amender, visit->at.train, 0))
        return false;
    const bool alone = chance(amender, problem->random ? 0.2 : 0.5);
    choose(amender,
           (PlanRow){.at = visit->at,
                     .variant = -1,
                     .tracks = alone ? problem->single[piece] : problem->orders[visit->target][position]});
    return true;
}

/* A variant that needs nothing is work that is left out, or a rule of the model. So it is never chosen, nor
 * replaced by a later one. */
static bool choose_variant(Amender *amender, const PlanVisit *visit, int variant)
{
    const Operation *operation = operation_of(amender, visit);
    if (variant == visit->variant || variant >= operation->variant_count ||
        variant_needs_nothing(&operation->variants[MIN(variant, visit->variant)]) ||
        variant_needs_nothing(&operation->variants[variant]))
        return false;
    choose(amender, (PlanRow){.at = visit->at, .variant = variant});
    return true;
}

static bool has_tracks(const Amender *amender, const PlanVisit *visit)
{
    return visit->target >= 0 && amender->problem->orders[visit->target];
}

/* One of the job's open visits up to this one that left a choice, most often the latest; or NULL. */
static const PlanVisit *choice_before(Amender *amender, const PlanVisit *visit)
{
    const PlanVisit *found = NULL;
    for (; (visit = decision_of(amender, visit)); visit = diary_visit(amender->diary, visit->previous)) {
        if (operation_of(amender, visit)->variant_count < 2 && !has_tracks(amender, visit))
            continue;
        found = visit;
        if (chance(amender, 0.8))
            break;
    }
    return found;
}

/* Sends the train another way: that of `model` if it is given, or else any. */
static bool redirect(Amender *amender, const PlanVisit *visit, const PlanVisit *model)
{
    const int variants = operation_of(amender, visit)->variant_count;
    if (has_tracks(amender, visit) && (variants < 2 || chance(amender, 0.7))) {
        const Indices places = amender->spec->elements.items[visit->target].places;
        if (!choose_track(amender, visit,
                          model ? model->track : places.items[roll(amender, (guint)places.count)]))
            return false;
    } else if (!choose_variant(amender, visit, model ? model->variant : roll(amender, (guint)variants))) {
        return false;
    }
    if (chance(amender, 0.5))
        drop_giving_way(amender, visit->at.train, 0);
    return true;
}

/* A train that waited, one that it waited for, or any other. */
static const PlanVisit *any_choice(Amender *amender)
{
    const PlanConflict conflict = any_conflict(amender);
    const int which = roll(amender, 3);
    return choice_before(amender, which == 0   ? any_visit(amender)
                                  : which == 1 ? conflict.waiting
                                               : conflict.blocker);
}

static bool redirect_one(Amender *amender)
{
    const PlanVisit *visit = any_choice(amender);
    return visit && redirect(amender, visit, NULL);
}

/* One train takes the way of a neighbour, which takes that of the first, or any other. */
static bool redirect_two(Amender *amender)
{
    const PlanVisit *one = any_choice(amender);
    const PlanVisit *other =
        one ? choice_before(amender, any_neighbour(amender, one, chance(amender, 0.5) ? 1 : -1)) : NULL;
    if (!other || other->at.train == one->at.train || !redirect(amender, one, other))
        return false;
    redirect(amender, other, chance(amender, 0.7) ? one : NULL);
    return true;
}

/* A planned route would replace the operation's own `via`, which is a rule of the model. */
static bool may_plan_route(const Amender *amender, const PlanVisit *visit)
{
    const Operation *operation = operation_of(amender, visit);
    for (const Variant *v = operation->variants; v < operation->variants + operation->variant_count; v++) {
        if (v->move && v->move->via.count)
            return false;
        for (int i = 0; i < v->named_count; i++)
            if (v->named[i].kind == NAMED_VIA)
                return false;
    }
    return visit->target >= 0 && amender->problem->open[visit->at.operation];
}

/* A train that waits takes a free route by itself, so most often it is the other that keeps out of its way.
 */
static bool reroute(Amender *amender)
{
    const PlanConflict conflict = any_conflict(amender);
    const bool blocker_turns = chance(amender, 0.75);
    const PlanVisit *visit = blocker_turns ? conflict.blocker : conflict.waiting;
    if (!visit || !may_plan_route(amender, visit))
        return false;
    const double piece_share = amender_share(amender), track_share = amender_share(amender);
    const int piece =
        plan_detour(amender->router, amender->diary, visit,
                    blocker_turns ? conflict.waiting : conflict.blocker, piece_share, track_share);
    if (piece >= 0)
        choose(amender, (PlanRow){.at = visit->at, .variant = -1, .via = amender->problem->single[piece]});
    return piece >= 0;
}

static bool drop_row(Amender *amender)
{
    const PlanRow *row = any_row(amender);
    if (row)
        g_array_remove_index_fast(amender->rows, (guint)(row - plan_row(amender->rows, 0)));
    return row;
}

bool amender_change(Amender *amender, GArray *rows, const Diary *diary)
{
    /* A change is drawn as often as it stands here. */
    static bool (*const CHANGES[])(Amender *) = {give_way_to_waiting,
                                                 give_way_to_waiting,
                                                 give_way_to_waiting,
                                                 give_way_to_neighbour,
                                                 change_hold,
                                                 redirect_one,
                                                 redirect_one,
                                                 redirect_one,
                                                 redirect_two,
                                                 redirect_two,
                                                 reroute,
                                                 reroute,
                                                 drop_row};
    amender->rows = rows;
    amender->diary = diary;
    for (int i = 0; i < ATTEMPTS; i++)
        if (CHANGES[roll(amender, G_N_ELEMENTS(CHANGES))](amender))
            return true;
    return false;
}
