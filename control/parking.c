#include "control/parking.h"

#include "operations/needs.h"
#include "operations/tell.h"

static void push(Dispatcher *dispatcher, Job *job, Line *line)
{
    const Rank rank = line ? line->rank : job->rank;
    int hole = dispatcher->contenders.count;
    (void)STACK_PUSH(dispatcher->world->guard, dispatcher->contenders);
    Contender *heap = dispatcher->contenders.items;
    for (; hole && rank_before(&rank, &heap[(hole - 1) / 2].rank); hole = (hole - 1) / 2)
        heap[hole] = heap[(hole - 1) / 2];
    heap[hole] = (Contender){rank, job, line};
}

void contenders_rank(Dispatcher *dispatcher)
{
    if (dispatcher->front_job || dispatcher->front_line)
        push(dispatcher, dispatcher->front_job, dispatcher->front_line);
    dispatcher->front_job = NULL;
    dispatcher->front_line = NULL;
}

void contenders_add(Dispatcher *dispatcher, Job *job, Line *line)
{
    Job *first_job = dispatcher->front_job;
    Line *first_line = dispatcher->front_line;
    if ((first_job || first_line) &&
        rank_before(line ? &line->rank : &job->rank, first_line ? &first_line->rank : &first_job->rank)) {
        dispatcher->front_job = job;
        dispatcher->front_line = line;
        job = first_job;
        line = first_line;
    }
    push(dispatcher, job, line);
}

static SELDOM void close_up(Contender *heap, int count)
{
    const Contender *last = &heap[count];
    int hole = 0;
    for (int child = 1; child < count; child = 2 * hole + 1) {
        child += child + 1 < count && rank_before(&heap[child + 1].rank, &heap[child].rank);
        if (!rank_before(&heap[child].rank, &last->rank))
            break;
        heap[hole] = heap[child];
        hole = child;
    }
    heap[hole] = *last;
}

Contender contenders_take(Dispatcher *dispatcher)
{
    const Contender first = dispatcher->contenders.items[0];
    if (--dispatcher->contenders.count)
        close_up(dispatcher->contenders.items, dispatcher->contenders.count);
    return first.line && (!first.line->offered || !rank_equal(&first.line->rank, &first.rank))
               ? (Contender){0}
               : first;
}

HOT void add_watch(Dispatcher *dispatcher, Line *line, const Test *test)
{
    Watch *watch = pool_take(&dispatcher->watch_records);
    watch->next = line->watches;
    line->watches = watch;
    watch->line = line;
    watch->root = &dispatcher->watches[test->slot][test->kind];
    if (test->kind != TEST_GATE || test->slot != free_slot(test->slot / 2))
        dispatcher->world->state.flags[test->slot / 2] |= SIGNAL_FOLLOWED;
    /* All slots hold whole numbers, so a fall below a threshold is a rise of the negative. */
    watch->threshold = test->kind == TEST_FALL ? 1 - test->threshold : test->threshold;
    watch->slot = test->slot;
    watch->kind = test->kind & 3U;
    watch->weight = (uint32_t)(stream_key(0, dispatcher->watch_count++) >> 34) & 0x3fffffffU;
    watch_insert(watch);
}

/* A blame's shares are in the reverse order of its blockers. */
static bool is_same_blame(const Blame *blame, const Hindrance *hindrance)
{
    if (blame->count != hindrance->blockers.count)
        return false;
    int at = blame->count;
    for (const Share *share = blame->shares; share; share = share->next) {
        const Blocker *blocker = &hindrance->blockers.items[--at];
        if (share->cause->blocker.element != blocker->element || share->cause->blocker.why != blocker->why)
            return false;
    }
    return true;
}

static SELDOM void change_blame(World *world, Line *line, const Hindrance *hindrance)
{
    line_charge(world, line);
    blame_set(&world->tally, &line->blame, line->operation, hindrance->blockers.items,
              hindrance->blockers.count);
}

static SELDOM void tell_line(World *world, const Line *line, bool all)
{
    for (Job *job = line->head; job; job = all ? line_after(job) : NULL)
        tell_blame(world, job, &line->blame, line->other);
}

SELDOM __attribute__((flatten)) void line_park(Dispatcher *dispatcher, Line *line)
{
    World *world = dispatcher->world;
    Hindrance *hindrance = &dispatcher->hindrance;
    line_unpark(dispatcher, line);
    if (UNLIKELY(needs_explain(world, line->head, hindrance)))
        world_fail(world, line->head->operation->place,
                   "internal error: a job that can start was passed over");
    const bool news = !is_same_blame(&line->blame, hindrance);
    if (news)
        change_blame(world, line, hindrance);
    for (int i = 0; i < hindrance->tests.count; i++)
        add_watch(dispatcher, line, &hindrance->tests.items[i]);
    line->parked = true;
    const bool another = line->other != hindrance->other;
    line->other = hindrance->other;
    if (OBSERVED(world, HAPPENING_BLAME))
        tell_line(world, line, news || another);
}

void line_unpark(Dispatcher *dispatcher, Line *line)
{
    for (Watch *watch = line->watches, *next; watch; watch = next) {
        next = watch->next;
        watch_remove(watch);
        if (watch->kind == TEST_GATE && *watch->root)
            STACK_PUSH(dispatcher->world->guard, dispatcher->gates) = watch->slot;
        pool_give(&dispatcher->watch_records, watch);
    }
    line->watches = NULL;
    line->parked = false;
}

static SELDOM void regate(Line *line)
{
    /* A line may wait twice at one gate, so all are out before any is put back under the new rank. */
    for (const Watch *watch = line->watches; watch; watch = watch->next)
        if (watch->kind == TEST_GATE)
            watch_remove(watch);
    for (Watch *watch = line->watches; watch; watch = watch->next)
        if (watch->kind == TEST_GATE)
            watch_insert(watch);
}

void line_move_up(Line *line)
{
    for (const Watch *watch = line->watches; watch; watch = watch->next) {
        if (UNLIKELY(!watch_is_alone(watch)) && watch->kind == TEST_GATE) {
            regate(line);
            return;
        }
    }
}
