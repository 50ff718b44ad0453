/* A course holds the legs that a train is likely to make from some point on. It depends on where the train
 * is and on the attributes that steer it, so like trains share one. A train keeps its course for as long as
 * it does what was foreseen. */
#ifndef OPERATIONS_MOVEMENT_COURSE_H
#define OPERATIONS_MOVEMENT_COURSE_H

#include "operations/movement/drive.h"
#include "operations/movement/hop.h"

enum { LEG_NONE = -1 };

/* One move of a train, or the part of it up to a passing place. */
typedef struct {
    const Move *move;
    Indices targets, via;
    uint32_t
        fitting;   /* 0, or for a passing place a bit for each of its targets at which the train can wait */
    bool optional; /* the train need not wait there */
    bool round;    /* it is on the loop */
    bool straight; /* from here to its end, the train never turns */
    int next;      /* a later leg, an earlier one on a loop, or LEG_NONE: the train is then out of the way */
    uint64_t key;  /* trains at legs with equal keys are interchangeable */
    double length; /* the most that the train can have by then */
    double top_speed;
    Side enters;
    Hop *hop;
} PlannedMove;

/* An operation that the train will come to. */
typedef struct {
    int operation;
    const Variant *variant;
    uint64_t steering; /* of the train's attributes there */
    double length;     /* the most that it can have there */
    int first, end;    /* of its legs */
    int next;          /* or -1 */
    int earlier;       /* the last stop before it at the same operation and call, or -1 */
} PlannedStop;

typedef struct {
    STACK(PlannedMove) legs;
    STACK(PlannedStop) stops;
    STACK(Standpoint) ways; /* with signals: the pieces of its likely routes */
    Standpoint origin;
    double length;  /* at the origin */
    int loop;       /* the first leg of the loop on which it ends, or LEG_NONE */
    bool has_hops;  /* They are found when they are first needed. */
    bool blind;     /* Its hops do not lead all the way. */
    bool dead_end;  /* It has a leg for which there is no way at all. */
    bool is_drawn;  /* The draws of one job decide it, so it is for that job alone. */
    bool is_cut;    /* It stops short of such a leg. */
    uint64_t round; /* Courses with the same loop share this. It is 0 if there is none. */
    uint64_t key, kept, noted;
} Course;

/* How far a train has come on its course. */
typedef struct {
    Course *course;
    int stop, leg;
} Progress;

typedef struct Courses Courses;

Courses *courses_new(World *world, Hops *hops) __attribute__((returns_nonnull));

/* Begins a replication. */
void courses_reset(Courses *courses);

/* Whether what is foreseen can change while a job waits. */
bool courses_shift(const Courses *courses);

/* Stands for all that decides the ways of a job, but for its length. */
uint64_t course_likeness(const Courses *courses, const Job *job);

/* Whether the draws of a job may decide its way. */
bool courses_may_draw(const Courses *courses);

/* The two lines of a crossing share its Track.ways, so a crossing says nothing about this. */
static inline bool way_is_opposed(const World *world, int piece, Side heading)
{
    return world->railway.tracks[piece].ways >> side_opposite(heading) & 1 &&
           world->spec->layout.pieces[piece].kind != PIECE_CROSSING;
}

/* Notes in Track.ways in which directions a train is likely to run. Says whether it goes against another. */
bool course_note_ways(Courses *courses, const Whereabouts *at, double length);

/* Where on a course a train of that length is. That is the course of `before` if the train has kept to it.
 * `before` may be NULL. The course has its hops. With `cuts`, it stops short of a dead end. */
Progress course_progress(Courses *courses, const Progress *before, const Whereabouts *at, double length,
                         bool cuts);

/* If there are too many courses, the owner marks those that it still needs, and then lets the others go. */
bool courses_are_many(const Courses *courses);
void course_keep(Courses *courses, Course *course);
void courses_forget(Courses *courses);

static inline const PlannedMove *progress_leg(Progress progress)
{
    return &progress.course->legs.items[progress.leg];
}

#endif
