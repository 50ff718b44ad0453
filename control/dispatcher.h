/* The dispatcher: which waiting job starts next, and whom the others blame.
 *
 * A ready job is tried once by itself. If it cannot start it joins a line, which is parked: it watches the
 * slots of the state that stopped it, and is tried again only when one of them allows, in its turn among the
 * others there. Its blame is worked out when it is parked, and again only if a slot that it depends on has
 * crossed its threshold when the tick is over. While any job claims, the lines that a claim could touch are
 * surveyed in order instead (claim.h). */
#ifndef CONTROL_DISPATCHER_H
#define CONTROL_DISPATCHER_H

#include "control/claim.h"
#include "control/line.h"

/* Among more contenders than this, a ready job is put in line before it is tried. */
enum { CROWD = 64 };

/* A job that has not been tried, or a line whose head deserves another try. */
typedef struct {
    Rank rank;
    Job *job;
    Line *line;
} Contender;

/* The waiting jobs of one operation. */
typedef struct {
    const Likeness *likeness;
    Line *lines;  /* unless all jobs are alike */
    bool uniform; /* all jobs are alike */
    bool at_once; /* a ready job is put in line, or on its stand, without being tried first */
    bool timed;   /* jobs time out or claim */
    Line own;     /* the only line, if they are */
} Queue;

typedef struct Dispatcher {
    World *world;
    Queue *queues;
    Watch *(*watches)[3]; /* by slot of the state, and TestKind */
    /* Mostly there is one contender, which needs no heap. If set, this one goes before all in it. */
    Job *front_job;
    Line *front_line;
    STACK(Contender) contenders;
    STACK(int) gates;   /* slots whose first line may have changed */
    STACK(int) touched; /* signals with watches of blame that have changed in this tick */
    bool *is_touched;
    STACK(Job *) expiring;
    Pool watch_records;
    Map lines;
    uint64_t watch_count;
    Hindrance hindrance;
    Claims claims;
    const Interests *interests;
} Dispatcher;

/* NOLINTBEGIN(bugprone-macro-parentheses): `line` is declared */
#define EACH_LINE(line, queue)                                                                               \
    for (Line *line = (queue)->own.head ? &(queue)->own : (queue)->lines; line; (line) = (line)->next)
/* NOLINTEND(bugprone-macro-parentheses) */

void dispatcher_init(Dispatcher *dispatcher, World *world, const Interests *interests);
void dispatcher_reset(Dispatcher *dispatcher);

/* A job has become ready. */
void dispatcher_admit(Dispatcher *dispatcher, Job *job);

/* A signal has changed. The second is needed only if it is followed; its Readers are the caller's to tell. */
void dispatcher_notice(Dispatcher *dispatcher, int signal);
void dispatcher_notice_fully(Dispatcher *dispatcher, int signal);

/* All the operation's lines are to be tried again, under their present priority. */
void dispatcher_wake(Dispatcher *dispatcher, int operation);

/* The first job that can start, or NULL. `world->choice` says how; pass it to dispatcher_start next. */
Job *dispatcher_choose(Dispatcher *dispatcher, bool may_claim);
void dispatcher_start(Dispatcher *dispatcher, Job *job);

/* For EVENT_CLAIM and EVENT_TIMEOUT. */
void dispatcher_claim_due(Dispatcher *dispatcher, Job *job);
void dispatcher_timeout_due(Dispatcher *dispatcher, Job *job);

/* Jobs whose timeout has come leave their queue. Says whether any did. */
bool dispatcher_expire(Dispatcher *dispatcher);

/* The tick is over: brings the blame up to date. */
void dispatcher_review(Dispatcher *dispatcher);

/* Charges all delay of ready jobs up to now. */
void dispatcher_charge(Dispatcher *dispatcher);

#endif
