#include "optimize/plan/player.h"

#include "optimize/parallel/weighing.h"

/* A replication is played in slices, so that it can be interrupted. There is one for this many jobs. */
enum { JOBS_IN_SLICE = 200, MOST_SLICES = 64 };

struct Player {
    const PlanProblem *problem;
    Arena *arena;
    Weighing *weighing; /* NULL unless the problem weighs conditions */
    int count;          /* of conditions, or 1 */
    const Task *tasks;  /* the design of each */
    Run **runs;         /* one for each; NULL if there was not enough memory */
    GArray *wanted;     /* Reading: the plain figures of the goal, in order */
    GArray *rows;       /* a copy of those that it plays, since indexing writes into them */
    DayPlan *plan;
    Outcome outcome;
    int slices;
    /* These concern the run that is under way. */
    const ModelSpec *spec;
    double end;
    Play *play;
    Diary *diary;
};

static int reading_count(const Goal *goal)
{
    int count = 0;
    for (int i = 0; i < goal->count; i++)
        count += limit_figure_count(&goal->aims[i]);
    return count;
}

void play_init(Play *play, const PlanProblem *problem)
{
    *play = (Play){.readings = g_new0(Reading, (size_t)reading_count(&problem->goal))};
}

void play_clear(Play *play)
{
    g_free(play->readings);
}

static GArray *plain_figures(const Goal *goal)
{
    GArray *readings = g_array_new(false, false, sizeof(Reading));
    for (const Limit *aim = goal->aims; aim < goal->aims + goal->count; aim++)
        for (int i = 0; i < limit_figure_count(aim); i++) {
            const Reading reading = {.figure = figure_plain(limit_figure(aim, i))};
            if (g_array_binary_search(readings, &reading, reading_compare, NULL))
                continue;
            g_array_append_val(readings, reading);
            g_array_sort(readings, reading_compare);
        }
    return readings;
}

Player *player_new(const PlanProblem *problem)
{
    Arena *arena = arena_new();
    const Task *task = ARENA_COPY(arena, Task, &(Task){.design = problem->design}, 1);
    Weighing *weighing = problem->weighs ? weighing_new(task, 1) : NULL;
    Player *player = ARENA_NEW(arena, Player, 1);
    *player = (Player){.problem = problem,
                       .arena = arena,
                       .weighing = weighing,
                       .count = weighing ? (int)weighing_width(weighing) : 1,
                       .tasks = weighing ? weighing_tasks(weighing) : task,
                       .wanted = plain_figures(&problem->goal),
                       .rows = g_array_new(false, false, sizeof(PlanRow)),
                       .plan = day_plan_new(arena, &problem->design->spec),
                       .slices = MOST_SLICES};
    player->runs = ARENA_NEW(arena, Run *, player->count);
    for (int i = 0; i < player->count; i++)
        player->runs[i] = run_new(player->tasks[i].design);
    return player;
}

void player_free(Player *player)
{
    if (!player)
        return;
    for (int i = 0; i < player->count; i++)
        run_free(player->runs[i]);
    weighing_free(player->weighing);
    outcome_clear(&player->outcome);
    g_array_unref(player->wanted);
    g_array_unref(player->rows);
    arena_free(player->arena);
}

static void observe(void *context, const TraceEvent *trace)
{
    Player *player = context;
    if (trace->kind == TRACE_LEAVE && !trace->parent) {
        player->play->served += !trace->lost;
        player->play->time -= player->end - trace->time;
    } else if (trace->kind == TRACE_ARRIVE && !trace->parent) {
        player->play->time += player->end - trace->time;
    } else if (trace->kind == TRACE_TIMEOUT) {
        player->play->served -=
            !formula_given(&player->spec->operations.items[trace->operation].timeout_cost);
    } else if (trace->kind == TRACE_START || trace->kind == TRACE_BLOCK) {
        diary_note(player->diary, player->spec, trace);
    }
}

/* Leaves the figures in the player's outcome. */
static void play_condition(Player *player, int condition, Trial trial)
{
    Run *run = player->runs[condition];
    Diary *diary = player->diary;
    player->outcome.verdict = VERDICT_FAILED;
    player->outcome.count = 0;
    if (!run)
        return;
    player->spec = &player->tasks[condition].design->spec;
    if (diary)
        diary_open(diary, player->tasks[condition].design);
    player->end = trial.warmup + trial.horizon;
    run_observe(
        run, 1U << TRACE_ARRIVE | 1U << TRACE_LEAVE | 1U << TRACE_TIMEOUT | (diary ? diary_kinds(diary) : 0),
        observe, player);
    run_follow(run, player->plan);
    run_begin(run, trial);
    for (int i = 1; i < player->slices && !workers_stopped(player->problem->workers); i++)
        run_advance(run, player->end * i / player->slices);
    if (!workers_stopped(player->problem->workers))
        run_finish(run, &player->outcome);
    if (diary)
        diary_close(diary);
}

/* Only the figures of the goal are weighed, since a model may have thousands. */
static void weigh_outcome(Player *player)
{
    Reading *readings = (Reading *)(void *)player->wanted->data;
    for (guint i = 0; i < player->wanted->len; i++)
        readings[i] = outcome_reading(&player->outcome, readings[i].figure);
    weighing_add(
        player->weighing,
        &(Outcome){.verdict = player->outcome.verdict, .readings = readings, .count = player->wanted->len});
}

void player_play(Player *player, const GArray *rows, int replication, Play *play, Diary *diary)
{
    const PlanProblem *problem = player->problem;
    g_array_append_vals(g_array_set_size(player->rows, 0), rows->data, rows->len);
    player->plan->rows = (PlanRow *)(void *)player->rows->data;
    player->plan->count = (int)rows->len;
    day_plan_index(player->plan, &problem->design->spec);
    player->play = play;
    player->diary = diary;
    play->served = play->time = 0;
    if (diary)
        diary_clear(diary);
    Trial trial = problem->trial;
    trial.replication = replication;
    for (int i = 0; i < player->count; i++) {
        play_condition(player, i, trial);
        if (player->weighing)
            weigh_outcome(player);
    }
    const Outcome *outcome = player->weighing ? weighing_take(player->weighing) : &player->outcome;
    play->unsound = outcome->verdict != VERDICT_SOUND;
    player->slices = (int)fmin(MOST_SLICES, play->served / JOBS_IN_SLICE);
    Reading *reading = play->readings;
    for (const Limit *aim = problem->goal.aims; aim < problem->goal.aims + problem->goal.count; aim++)
        for (int i = 0; i < limit_figure_count(aim); i++, reading++) {
            *reading = outcome_reading(outcome, limit_figure(aim, i));
            reading->weight = figure_is_ratio(limit_figure(aim, i)) ? reading->weight : 1;
        }
}

/* A ratio is pooled over the replications, as its estimate is. */
static double mean_of(const Play *plays, int count, int position)
{
    double sum = 0, weight = 0;
    for (const Play *play = plays; play < plays + count; play++) {
        const Reading reading = play->readings[position];
        if (isnan(reading.value))
            continue;
        sum += reading.weight > 0 ? reading.value * reading.weight : reading.value;
        weight += reading.weight;
    }
    return weight > 0 ? sum / weight : (double)NAN;
}

PlanScore plays_score(const PlanProblem *problem, const Play *plays, int count)
{
    const Goal *goal = &problem->goal;
    PlanScore score = {0};
    for (int i = 0; i < count; i++) {
        score.unsound += plays[i].unsound;
        score.served += plays[i].served;
        score.time += plays[i].time;
    }
    const int figures = reading_count(goal);
    double *means = g_new0(double, (size_t)(unsigned)(figures + goal->count));
    double *values = means + figures;
    for (int i = 0; i < figures; i++)
        means[i] = mean_of(plays, count, i);
    for (int i = 0, first = 0; i < goal->count; first += limit_figure_count(&goal->aims[i++]))
        values[i] = limit_value(&goal->aims[i], problem->design->parameters, means + first);
    score.standing = goal_standing(goal, values);
    g_free(means);
    return score;
}

int score_order(PlanScore a, PlanScore b, double wanted)
{
    if (a.unsound != b.unsound)
        return a.unsound - b.unsound;
    if (fmin(a.served, wanted) != fmin(b.served, wanted))
        return a.served > b.served ? -1 : 1;
    const Standing first = {.excess = a.standing.excess}, second = {.excess = b.standing.excess};
    return standing_beats(second, first) - standing_beats(first, second);
}

bool score_beats(PlanScore a, PlanScore b, double wanted)
{
    const int order = score_order(a, b, wanted);
    return order ? order < 0 : standing_beats(a.standing, b.standing);
}

bool score_hides_delay(const GArray *rows, PlanScore score, const GArray *other_rows, PlanScore other)
{
    return score.time > other.time * (1 + FORMULA_EPSILON) && plan_adds_route(rows, other_rows);
}
