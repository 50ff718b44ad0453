/* Picks members, occupies them and frees them. A hold covers one member together with the parallel
 * elements of its element. While a job is judged, its picks are only marked as taken. Nothing is occupied
 * until the job starts. */
#ifndef OPERATIONS_ENGINE_HOLD_H
#define OPERATIONS_ENGINE_HOLD_H

#include "operations/engine/world.h"

static inline bool marks_have(const Marks *marks, int item)
{
    return marks->marks[item] == marks->stamp;
}

static inline void marks_add(Marks *marks, int item)
{
    marks->marks[item] = marks->stamp;
}

/* Whether the member is marked as taken by the job that is being judged, or as claimed against it. */
static inline bool member_is_marked(const World *world, int member)
{
    return marks_have(&world->judging.taken, member) ||
           (world->judging.claiming && marks_have(&world->judging.claimed, member));
}

/* A member is open if it is free, in service and not marked. Its parallel elements are not looked at. */
bool member_is_open(const World *world, int member);

/* Counts the open members of a Boolean element, and stops at `most`. */
int64_t members_open(const World *world, int element, int64_t most);

/* The first open member of a name whose parallel elements are open too. */
Pick member_pick(const World *world, int name);

/* Picks the first free member where nothing else matters, and the count of free members is known to be
 * enough. */
Pick member_pick_plainly(World *world, int name);

/* Marks a member, with its parallel elements, as `taken`. */
void member_mark(World *world, Pick pick);

/* Occupies a free member for the job, and puts the new hold at the head of `list`. */
Hold *hold_take(World *world, Job *job, Pick pick, Hold **list);

/* Gives the hold in `world->outbox.handed` to a job that starts, for its first need. */
void hold_pass_on(World *world, Hold *hold, Job *job, Hold **list);

/* Frees the member and the record of a hold that no job will inherit. */
void hold_give_back(World *world, Hold *hold);

/* These occupy and vacate the member of a hold, with its parallel elements, and keep the record. */
void hold_occupy(World *world, Hold *hold);
void hold_vacate(World *world, const Hold *hold);

/* What Blocker.by says of a wait for this hold. */
int hold_blocker_by(const World *world, const Hold *hold);

/* Frees the member and the record of a hold, which the caller has taken off its list. If a waiting job may
 * inherit the member, the hold goes to `world->outbox.handed` instead. */
void hold_free(World *world, Hold *hold);
void holds_free(World *world, Hold **list);

/* Takes a hold off the list that it is on. */
void hold_unlink(Hold **list, const Hold *hold);

/* Adds a hold to the `timed` list of its working job, to be freed at that time. */
void hold_until(Hold *hold, Tick until);

/* Frees what the job held of a name before the operation under way. */
void holds_release(World *world, Job *job, int name);

/* The job's hold on the piece where it stands, or NULL. */
Hold *hold_of_position(const World *world, const Job *job);

#endif
