#include "operations/movement/single_line.h"

#include "operations/movement/drive.h"

/* The search for a waiting train in a station ends after this many pieces. */
enum { PIECES_SEARCHED = 64 };

/* The job that is noted for a boundary, if it has not set out from there yet. */
static Job *job_outside(const World *world, int boundary)
{
    const Track *track = &world->railway.tracks[boundary];
    Job *job = track->outside;
    return job && job->state != JOB_GONE && job->serial == track->outside_serial &&
                   job->position == boundary && !job_drive(job)
               ? job
               : NULL;
}

/* Of trains that come together, the key decides, since the order of the rows must not. */
void single_line_note_arrival(World *world, Job *job)
{
    const Job *other = job_outside(world, job->position);
    if (other && (other->born < world->now || other->key < job->key))
        return;
    track_in_use(world, job->position)->outside = job;
    world->railway.tracks[job->position].outside_serial = job->serial;
}

static Job *occupant_of(const MoveSearch *search, int piece)
{
    const Piece *it = &search->pieces[piece];
    move_look_at(search, piece);
    if (it->kind == PIECE_BOUNDARY)
        return job_outside(search->world, piece);
    return search->world->state.members[it->member].occupied ? search->world->holding.holders[it->member]->job
                                                             : NULL;
}

static bool is_on_the_move(const Job *job)
{
    return job && job->state == JOB_WORKING && !job->paused && job->variant->move &&
           !(job_drive(job) && drive_is_held_up(job_drive(job)));
}

typedef struct {
    const MoveSearch *search;
    Tick patience;
    int pieces;
} RivalSearch;

/* A train has the better right if its priority is higher. With the same priority, it has if it has waited
 * longer than it takes to run over the line. So trains still cross in groups. */
static bool has_better_right(const RivalSearch *rivals, Job *other, int piece, Side towards)
{
    World *world = rivals->search->world;
    Job *job = rivals->search->job;
    const Drive *drive = job_drive(other);
    const Whereabouts at =
        drive ? drive_whereabouts(&world->spec->layout, drive, 0)
              : (Whereabouts){.job = other, .piece = other->position, .heading = (Side)other->heading};
    const bool waits =
        drive ? drive_is_held_up(drive) : other->state == JOB_READY || other->state == JOB_QUEUED;
    if (!waits || at.piece != piece ||
        (rivals->search->pieces[piece].kind != PIECE_BOUNDARY && at.heading == towards))
        return false;
    move_await_priority(rivals->search, at.job);
    move_await_priority(rivals->search, job);
    const double theirs = job_value(world, at.job, &at.job->operation->priority);
    const double mine = job_value(world, job, &job->operation->priority);
    return theirs != mine ? theirs > mine : job->rank.ready - at.job->rank.ready > rivals->patience;
}

/* Looks for such a train from the end of the line up to the first occupied piece or signal on each way. */
static bool finds_rival(RivalSearch *rivals, int from, int piece)
{
    const Piece *it = &rivals->search->pieces[piece];
    if (!it->built || ++rivals->pieces > PIECES_SEARCHED)
        return false;
    Side towards;
    const Indices onward = piece_onward(it, from, &towards);
    Job *other = occupant_of(rivals->search, piece);
    if (other)
        return has_better_right(rivals, other, piece, towards);
    EACH_INDEX (next, onward)
        if (!it->signal[towards] && finds_rival(rivals, piece, *next))
            return true;
    return false;
}

static bool follows_before_a_rival(const MoveSearch *search, const Route *route, const Route *block)
{
    const World *world = search->world;
    bool enters = search->pieces[search->query.origin].kind == PIECE_BOUNDARY, follows = false;
    double seconds = 0;
    int end = 0;
    for (; end + 1 < route->count; end++) {
        const Piece *piece = &search->pieces[route->pieces[end]];
        const Side towards = route_heading(route, end);
        seconds += 3.6 * piece->length / piece_speed(piece, towards, search->query.top_speed);
        enters |= end < block->count && piece_forks(piece, side_opposite(towards));
        follows |= end >= block->count && is_on_the_move(occupant_of(search, route->pieces[end]));
        if (end >= block->count && piece_forks(piece, towards))
            break;
    }
    if (!enters || !follows)
        return false;
    RivalSearch rivals = {search, clock_span(&world->clock, seconds / world->clock.unit_seconds), 0};
    if (end + 1 == route->count)
        return finds_rival(&rivals, route->pieces[end - 1], route->pieces[end]);
    const Piece *fork = &search->pieces[route->pieces[end]];
    const Side towards = route_heading(route, end);
    for (int n = 0; n < fork->neighbour_count[towards]; n++)
        if (finds_rival(&rivals, route->pieces[end], fork->neighbours[towards][n]))
            return true;
    return false;
}

/* The answer depends on how long the job has waited, and so holds only for the head of a wait class. A job
 * that lacks something else must blame what the others of its class do. */
bool single_line_gives_way(MoveSearch *search, const Route *route, const Route *block)
{
    if (move_lacks_more(search) || !follows_before_a_rival(search, route, block))
        return false;
    /* The second look heeds all that the first has read. */
    move_begin_heeding(search);
    return !search->heeds || follows_before_a_rival(search, route, block);
}
