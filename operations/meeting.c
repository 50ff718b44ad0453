#include "operations/meeting.h"

#include "operations/berth.h"
#include "operations/hold.h"
#include "operations/job.h"
#include "operations/move.h"
#include "operations/tell.h"
#include "operations/work.h"

#include <glib.h>

uint64_t meeting_key(const Meeting *meeting, const Job *job, bool mine)
{
    uint64_t key = (uint64_t)meeting->index;
    for (const Match *match = meeting->matches; match < meeting->matches + meeting->match_count; match++) {
        const int attribute = mine ? match->mine : match->theirs;
        const double value = attribute == MATCH_LABEL ? job->label : job->attributes[attribute];
        key = number_key(key, round_half_up(value * 1e6));
    }
    return key;
}

static int queue_signal(const World *world, const Job *job)
{
    return station_queue_signal(world->station, job->operation->index);
}

/* An ending counts for the jobs that are planned nearer to it than to the next of its service. */
Tick meeting_lapses(const World *world, const Job *job)
{
    const Arrival *row = job->row < 0 ? NULL : &world->station->arrivals[job->row];
    Tick interval = world->clock.day;
    if (row && row->repeat)
        interval = MIN(interval, row->repeat);
    if (row && row->count > 1 && row->every.shape == SHAPE_CONSTANT && row->every.value > 0)
        interval = MIN(interval, clock_span(&world->clock, row->every.value));
    return job->planned + MAX(1, interval / 2);
}

bool meeting_is_made(World *world, const Meeting *meeting, const Job *job)
{
    const Tick *latest = map_find(&world->meetings, meeting_key(meeting, job, true));
    return latest && *latest > job->planned;
}

/* Drops the endings that no job, now or to come, could accept, lest memory grow with the horizon. */
static void forget_old_meetings(World *world)
{
    Tick oldest = world->now - world->clock.day;
    EACH_JOB (job, world)
        oldest = job->planned < oldest ? job->planned : oldest;
    MapEntries entries = {0};
    map_sorted(&world->meetings, &entries);
    for (int i = 0; i < entries.count; i++)
        if (*(const Tick *)entries.items[i].record < oldest)
            map_remove(&world->meetings, entries.items[i].key);
    guard_release(entries.items);
    world->meetings_kept = world->meetings.count + world->jobs.made;
}

static int connection_signal(const World *world, uint64_t key)
{
    return world->station->signal_count - 1 - (int)(key % CONNECTION_SIGNALS);
}

void meeting_record(World *world, const Job *job)
{
    EACH_INDEX (index, job->operation->awaited_by) {
        const uint64_t key = meeting_key(world->station->operations.meetings[*index], job, false);
        Tick *latest = map_obtain(&world->meetings, key);
        *latest = MAX(*latest, meeting_lapses(world, job));
        state_advance(&world->state, connection_signal(world, key));
    }
    if (world->meetings.count > 2 * world->meetings_kept + 1024)
        forget_old_meetings(world);
}

void stand_enter(World *world, Job *job)
{
    Stand *stand = &world->stands[job->operation->index];
    Job *before = stand->last;
    while (before && rank_before(&job->rank, &before->rank))
        before = before->previous;
    job->state = JOB_STANDING;
    job->previous = before;
    job->sibling = before ? before->sibling : stand->first;
    *(before ? &before->sibling : &stand->first) = job;
    *(job->sibling ? &job->sibling->previous : &stand->last) = job;
    integral_add(&world->tally.operations[job->operation->index].standing, 1, world->state.now);
    state_advance(&world->state, queue_signal(world, job));
}

void stand_leave(World *world, Job *job)
{
    Stand *stand = &world->stands[job->operation->index];
    *(job->previous ? &job->previous->sibling : &stand->first) = job->sibling;
    *(job->sibling ? &job->sibling->previous : &stand->last) = job->previous;
    integral_add(&world->tally.operations[job->operation->index].standing, -1, world->state.now);
    state_advance(&world->state, queue_signal(world, job));
}

/* Two trains can be joined only where they stand, one against the other. */
static bool are_in_touch(const World *world, const Job *job, const Job *other)
{
    if (job->position < 0 || other->position < 0)
        return true;
    const Hold *mine = hold_of_position(world, job), *theirs = hold_of_position(world, other);
    return job->position == other->position &&
           (!mine || !theirs || mine->beside[SIDE_LEFT] == theirs || mine->beside[SIDE_RIGHT] == theirs);
}

/* Only the first that matches is blamed for, and it is the first whose move can be made that is taken. */
static bool judge_join(World *world, Job *job, const Variant *variant, Hindrance *hindrance, bool *any)
{
    const Meeting *meeting = variant->meeting;
    if (variant->move && job->position >= 0)
        world_fail(world, variant->move->to.place.cell.place,
                   "%s stands somewhere itself, so let it join in one operation and move in the next",
                   job_text(world, job).text);
    const uint64_t key = meeting_key(meeting, job, true);
    const bool gated = hindrance && hindrance->gated, blaming = hindrance && hindrance->blaming;
    const int blockers = hindrance ? hindrance->blockers.count : 0;
    int first_blockers = -1;
    uint64_t first_other = 0;
    for (Job *other = world->stands[meeting->operation].first; other; other = other->sibling) {
        if ((other->branches && !(hindrance && hindrance->favourable)) ||
            meeting_key(meeting, other, false) != key || !are_in_touch(world, job, other))
            continue;
        *any = true;
        world->choice.partner = other;
        const bool possible = !variant->move || move_judge(world, job, other, variant, hindrance);
        if (hindrance && blaming) {
            first_other = first_blockers < 0 ? hindrance->other : first_other;
            hindrance->other = possible ? 0 : first_other;
            first_blockers = first_blockers < 0 ? hindrance->blockers.count : first_blockers;
            hindrance->blockers.count = possible ? blockers : first_blockers;
        }
        if (possible)
            return true;
        if (hindrance)
            hindrance->gated = gated;
    }
    return false;
}

bool meeting_judge(World *world, Job *job, const Variant *variant, Hindrance *hindrance)
{
    const Meeting *meeting = variant->meeting;
    const bool favourable = hindrance && hindrance->favourable;
    if (hindrance) {
        hindrance_await(hindrance, world,
                        meeting->join ? station_queue_signal(world->station, meeting->operation)
                                      : connection_signal(world, meeting_key(meeting, job, true)));
        if (meeting->join && job->position >= 0)
            hindrance_await(hindrance, world, berth_signal(world, job->position));
    }
    bool any = false, possible;
    if (meeting->join) {
        possible = judge_join(world, job, variant, hindrance, &any) || (favourable && !any);
    } else {
        any = favourable || meeting_is_made(world, meeting, job);
        if (!any && !hindrance)
            return false;
        possible = (!variant->move || move_judge(world, job, job, variant, hindrance)) && any;
    }
    if (hindrance && !any)
        hindrance_blame(hindrance, world->operations[meeting->operation].reason, WHY_BUSY);
    return possible;
}

static void tell_hand_over(World *world, const Job *from, const Job *to, int element, int member)
{
    TELL(world, from, HAPPENING_VACATE, .element = element, .member = member);
    TELL(world, to, HAPPENING_OCCUPY, .element = element, .member = member);
}

/* A job's branches read what it carries. */
static void note_load(World *world, const Job *job)
{
    if (job->branches)
        state_signal(&world->state, station_signal(world->station, SIGNAL_LOADS));
}

static void take_over_holds(World *world, Job *job, Job *other)
{
    Hold *mine = hold_of_position(world, job), *theirs = hold_of_position(world, other);
    if (mine && theirs) {
        hold_unlink(&other->held, theirs);
        hold_free(world, theirs);
    }
    while (other->held) {
        Hold *hold = other->held;
        other->held = hold->next;
        hold->job = job;
        hold->next = job->held;
        job->held = hold;
        tell_hand_over(world, other, job, hold->element, hold->member);
        EACH_INDEX (parallel, world->state.elements[hold->element].with)
            tell_hand_over(world, other, job, *parallel, world->state.elements[*parallel].first_member);
    }
}

void meeting_join(World *world, Job *job)
{
    Job *other = world->choice.partner;
    const Station *station = world->station;
    stand_leave(world, other);
    work_note_start(world, other, work_stop_waiting(world, other), 0);
    if (job->position < 0) {
        job->position = other->position;
        job->heading = other->heading;
        job->attributes[station->length] = 0;
    }
    take_over_holds(world, job, other);
    job_account(world, other, -1);
    for (int i = 0; i <= station->length; i++) {
        job->attributes[i] += other->attributes[i];
        other->attributes[i] = 0;
    }
    job_account(world, other, 1);
    berth_fit(world, job);
    note_load(world, job);
    TELL(world, other, HAPPENING_START, .origin = -1);
    TELL(world, other, HAPPENING_END);
    job_leave(world, other);
}

void meeting_split(World *world, Job *job, const Variant *variant)
{
    const int length = world->station->length;
    for (int i = 0; i < variant->split_count; i++) {
        const Onward *split = &variant->splits[i];
        const double whole = job->attributes[length], cut = job_value(world, job, &split->amount);
        if (cut <= 0)
            continue;
        if (cut >= whole)
            world_fail(world, split->amount.body->cell.place,
                       "a part of length %.10g cannot be split from %s, whose length is %.10g", cut,
                       job_text(world, job).text, whole);
        Job *part = job_offspring(world, job, split->operation, -1 - i, false);
        for (int unit = 0; unit < length; unit++)
            job->attributes[unit] -= part->attributes[unit] =
                round_half_up(job->attributes[unit] * cut / whole);
        part->attributes[length] = cut;
        job->attributes[length] -= cut;
        job_enter(world, part, split->operation);
        berth_split(world, job, part);
        note_load(world, job);
    }
}
