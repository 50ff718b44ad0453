/* A running train asks for its next block with a request. Requests take their turn among the jobs that could
 * start, by the rank of a job that became ready when it asked. A request that is refused notes the changes
 * that could help it, and is judged again only after one of them. Claims do not bind it. */
#ifndef OPERATIONS_MOVEMENT_REQUEST_H
#define OPERATIONS_MOVEMENT_REQUEST_H

#include "operations/engine/wait_reason.h"

typedef struct {
    Drive *drive; /* the first request that can be granted now, or NULL */
    Rank rank;
    bool news; /* A train has just been held up. Others may decide otherwise now, so the tick must go on. */
} FirstRequest;

/* The train asks for its next block. If it is `alone` in the tick, has no choice, and nothing else could want
 * its turn, it gets a free block at once, and the result is true. */
bool request_make(World *world, Drive *drive, bool alone);

/* With `self_check`, it judges every request, and stops the replication if a change was missed. */
FirstRequest request_find_first(World *world, bool self_check);

/* Something has changed that a refused request may wait for. */
void request_notice(World *world, int change_id);

/* Grants the request that request_find_first has just given. */
void request_grant(World *world, Drive *drive);

/* Whether the request could be granted. If not, `reason` says why. */
bool request_explain(World *world, Drive *drive, WaitReason *reason);

/* When the train asked. */
Tick request_time(const Drive *drive);

/* Books the delay of all trains that are held up, up to now. */
void requests_charge(World *world);

#endif
