#include "optimize/plan/amend_state.h"

#include "data/random/stream.h"

/* A change is drawn this many times before the search takes it that there is none. A train's neighbours are
 * among this many starts on either side. */
enum { ATTEMPTS = 40, NEIGHBOURHOOD = 12 };

/* What a change has lost each time that it was tried. */
typedef struct {
    uint64_t change;
    int count;
    double least;
} PlanLesson;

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

const PlanVisit *amend_decision(const Amender *amender, const PlanVisit *visit)
{
    while (visit && !amender->problem->open[visit->at.operation])
        visit = diary_visit(amender->diary, visit->previous);
    return visit;
}

const PlanVisit *amend_any_visit(Amender *amender)
{
    return diary_visit(amender->diary, roll(amender, amender->diary->visits->len));
}

PlanConflict amend_any_conflict(Amender *amender)
{
    const GArray *waits = amender->diary->waits;
    if (!waits->len)
        return (PlanConflict){0};
    const PlanWait *one = &g_array_index(waits, PlanWait, roll(amender, waits->len));
    const PlanWait *other = &g_array_index(waits, PlanWait, roll(amender, waits->len));
    one = amender->problem->random && other->time > one->time ? other : one;
    return (PlanConflict){diary_visit(amender->diary, one->visit), diary_visit(amender->diary, one->blocker)};
}

const PlanVisit *amend_any_neighbour(Amender *amender, const PlanVisit *visit, int side)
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

bool amend_drop_giving_way(Amender *amender, int train, int other)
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
    if (amend_drop_giving_way(amender, first->at.train, held->at.train) && chance(amender, 0.5))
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
    const PlanConflict conflict = amend_any_conflict(amender);
    return swap_order(amender, amend_decision(amender, conflict.blocker), conflict.waiting);
}

static bool give_way_to_neighbour(Amender *amender)
{
    const PlanVisit *held = amend_decision(amender, amend_any_visit(amender));
    const PlanVisit *first = held ? amend_decision(amender, amend_any_neighbour(amender, held, 1)) : NULL;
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
                                                 amend_redirect_one,
                                                 amend_redirect_one,
                                                 amend_redirect_one,
                                                 amend_redirect_two,
                                                 amend_redirect_two,
                                                 amend_reroute,
                                                 amend_reroute,
                                                 drop_row};
    amender->rows = rows;
    amender->diary = diary;
    for (int i = 0; i < ATTEMPTS; i++)
        if (CHANGES[roll(amender, G_N_ELEMENTS(CHANGES))](amender))
            return true;
    return false;
}
