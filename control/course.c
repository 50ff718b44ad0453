/* The set times of a run: the end of the warm-up, and the marks at which evidence is taken. They are no
 * events, so they show neither to an observer nor to whoever steps the run. */
#include "control/run_state.h"
#include "operations/pause.h"

static Tick slice_end(const Run *run, int slice)
{
    return slice < COURSE_SLICES ? run->end * (slice + 1) / COURSE_SLICES : TICK_NEVER;
}

static Tick quarter_mark(const Run *run, int quarter)
{
    return quarter <= TREND_QUARTERS ? run->begin + (run->end - run->begin) * quarter / TREND_QUARTERS
                                     : TICK_NEVER;
}

static void find_next(Run *run)
{
    const Tick slice = slice_end(run, run->course.slices), quarter = quarter_mark(run, run->course.quarters);
    run->course.next = slice < quarter ? slice : quarter;
}

void course_reset(Run *run)
{
    Course *course = &run->course;
    const Station *station = run->world.station;
    if (!course->queues) {
        course->queues = GUARD_NEW(&run->guard, double, station->operations.count *TREND_QUARTERS);
        course->levels = GUARD_NEW(&run->guard, double, station->elements.count *TREND_QUARTERS);
    }
    course->slices = 0;
    course->quarters = run->begin ? 0 : 1;
    course->jobs_before = course->stock_before = 0;
    find_next(run);
}

static double jobs_sum(const World *world)
{
    double sum = 0;
    for (int i = 0; i < world->station->flow_count; i++)
        sum += integral_until(&world->tally.flows[i].present, world->state.now);
    return sum;
}

static double stock_sum(const World *world)
{
    double sum = 0;
    EACH_INDEX (bunker, world->station->elements.bunkers)
        sum += integral_until(&world->state.items[*bunker].amount, world->state.now);
    return sum;
}

static void mark_slice(Run *run)
{
    Course *course = &run->course;
    const int slice = course->slices++;
    const double length = fmax(1, (double)(slice_end(run, slice) - slice_end(run, slice - 1)));
    const double jobs = jobs_sum(&run->world), stock = stock_sum(&run->world);
    course->jobs[slice] = (jobs - course->jobs_before) / length;
    course->stock[slice] = (stock - course->stock_before) / length;
    course->jobs_before = jobs;
    course->stock_before = stock;
}

static void end_warmup(Run *run)
{
    World *world = &run->world;
    run->course.jobs_before -= jobs_sum(world);
    run->course.stock_before -= stock_sum(world);
    EACH_JOB (job, world)
        if (job->paused)
            pause_book(world, job);
    tally_restart(&world->tally, world->now);
    state_restart_sums(&world->state);
    for (int i = 0; i < world->station->layout.count; i++)
        integral_restart(&world->tracks[i].crowd, world->state.now);
    for (int i = 0; i < run->outages.shift_count; i++)
        run->outages.shifts[i].mark = run->outages.shifts[i].overtime = 0;
    for (Channel *it = run->information.channels;
         it < run->information.channels + world->station->image_count; it++) {
        it->since = world->state.now;
        it->error = it->reconciliations = 0;
    }
    if (run->self_check)
        rescan_book(run, true);
}

static void mark_quarter(Run *run)
{
    const World *world = &run->world;
    const int quarter = run->course.quarters++ - 1;
    dispatcher_charge(&run->dispatcher);
    if (quarter < 0) {
        end_warmup(run);
        return;
    }
    for (int i = 0; i < world->station->operations.count; i++)
        run->course.queues[i * TREND_QUARTERS + quarter] =
            world->tally.operations[i].queued +
            integral_until(&world->tally.operations[i].standing, world->state.now);
    EACH_INDEX (bunker, world->station->elements.bunkers)
        run->course.levels[*bunker * TREND_QUARTERS + quarter] =
            integral_until(&world->state.items[*bunker].amount, world->state.now);
}

void course_mark(Run *run)
{
    world_set_time(&run->world, run->course.next);
    if (slice_end(run, run->course.slices) == run->course.next)
        mark_slice(run);
    else
        mark_quarter(run);
    find_next(run);
}
