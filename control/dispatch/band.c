#include "control/dispatch/band.h"

#include "control/dispatch/wait_class.h"
#include "operations/engine/lateness.h"

#include <assert.h>

static const Range *own_numbers(const Crowd *crowd, const BandNode *node)
{
    return node->box + crowd->plan->count;
}

static int count_of(const BandNode *tree)
{
    return tree ? tree->count : 0;
}

static BandNode *sum_up(const Crowd *crowd, BandNode *node)
{
    const int numbers = crowd->plan->count;
    node->count = 1;
    node->claimers = node->job->claiming;
    node->rate = node->job->cost;
    node->first = node->job;
    for (int i = 0; i < numbers; i++)
        node->box[i] = node->box[numbers + i];
    for (int side = 0; side < 2; side++) {
        BandNode *child = node->children[side];
        if (!child)
            continue;
        child->parent = node;
        node->count += child->count;
        node->claimers += child->claimers;
        node->rate += child->rate;
        node->first = rank_before(&child->first->rank, &node->first->rank) ? child->first : node->first;
        for (int i = 0; i < numbers; i++)
            node->box[i] = range_hull(node->box[i], child->box[i]);
    }
    return node;
}

/* This must come before any change to the node's children. */
static void pay_down(World *world, BandNode *node)
{
    for (Setback *it; (it = node->owed);) {
        setback_add(world, node->job, it->cause, it->ticks);
        for (int side = 0; side < 2; side++)
            if (node->children[side])
                setback_in(world, &node->children[side]->owed, it->cause)->ticks += it->ticks;
        node->owed = it->next;
        pool_give(&world->causes.setbacks, it);
    }
}

BandNode *band_cut(const Crowd *crowd, BandNode **tree, int count)
{
    BandNode *node = *tree;
    if (!node || count >= node->count)
        return NULL;
    if (!count) {
        *tree = NULL;
        return node;
    }
    pay_down(crowd->world, node);
    const int before = count_of(node->children[0]);
    if (count > before) {
        BandNode *high = band_cut(crowd, &node->children[1], count - before - 1);
        sum_up(crowd, node);
        return high;
    }
    *tree = node->children[0];
    node->children[0] = band_cut(crowd, tree, count);
    return sum_up(crowd, node);
}

BandNode *band_join(const Crowd *crowd, BandNode *low, BandNode *high)
{
    if (!low || !high)
        return low ? low : high;
    BandNode *top = low->weight > high->weight ? low : high;
    pay_down(crowd->world, top);
    if (top == low)
        low->children[1] = band_join(crowd, low->children[1], high);
    else
        high->children[0] = band_join(crowd, low, high->children[0]);
    return sum_up(crowd, top);
}

static bool lies_above(const Crowd *crowd, const BandNode *node, const BandNode *other)
{
    return own_numbers(crowd, node)[crowd->sorting.order].low >=
           own_numbers(crowd, other)[crowd->sorting.order].low;
}

static BandNode *with_node(const Crowd *crowd, BandNode *tree, BandNode *node)
{
    if (tree && tree->weight >= node->weight) {
        BandNode **child = &tree->children[lies_above(crowd, node, tree)];
        pay_down(crowd->world, tree);
        *child = with_node(crowd, *child, node);
        return sum_up(crowd, tree);
    }
    int below = 0;
    for (const BandNode *it = tree; it; it = it->children[lies_above(crowd, node, it)])
        below += lies_above(crowd, node, it) ? count_of(it->children[0]) + 1 : 0;
    node->children[0] = tree;
    node->children[1] = band_cut(crowd, &node->children[0], below);
    return sum_up(crowd, node);
}

static void set_root(WaitClass *band, BandNode *root)
{
    band->tree = root;
    if (root) {
        root->parent = NULL;
        root->wait_class = band;
    }
}

/* Makes the job the head if it goes before the head. */
static void challenge(WaitClass *band, Job *job)
{
    Rank rank = job->rank, head = {0};
    if (band->head)
        head = class_rank_of(band, band->head);
    if (band->shifting)
        rank.urgency = job_urgency(band->crowd->world, job);
    if (band->head && !rank_before(&rank, &head))
        return;
    band->head = job;
    band->urgency = rank.urgency;
    job->wait_class = band;
}

NOT_INLINED void band_insert(WaitClass *band, Job *job)
{
    Crowd *crowd = band->crowd;
    BandNode *node = job->node = pool_take(&crowd->nodes);
    *node = (BandNode){.job = job, .weight = (uint32_t)stream_key(job->serial, 0)};
    for (int i = 0; i < crowd->plan->count; i++)
        node->box[crowd->plan->count + i] = crowd_plan_number(crowd->plan, crowd->world, job, i);
    set_root(band, with_node(crowd, band->tree, node));
    challenge(band, job);
}

static void pay_down_to(World *world, BandNode *node)
{
    if (node->parent)
        pay_down_to(world, node->parent);
    pay_down(world, node);
}

static void sum_up_from(WaitClass *band, BandNode *node)
{
    for (; node; node = node->parent)
        sum_up(band->crowd, node);
}

NOT_INLINED void band_locate(Job *job)
{
    const BandNode *root = job->node;
    while (root->parent)
        root = root->parent;
    job->wait_class = root->wait_class;
    pay_down_to(job->wait_class->crowd->world, job->node);
    sum_up_from(job->wait_class, job->node);
}

NOT_INLINED void band_remove(WaitClass *band, const Job *job)
{
    BandNode *node = job->node, *parent = node->parent;
    pay_down_to(band->crowd->world, node);
    BandNode *rest = band_join(band->crowd, node->children[0], node->children[1]);
    if (parent)
        parent->children[parent->children[1] == node] = rest;
    else
        set_root(band, rest);
    sum_up_from(band, parent);
    pool_give(&band->crowd->nodes, node);
    if (job == band->head)
        band_elect(band);
}

/* No job of the tree has a rank before `rank`. If `exact` is set, its first job has that rank. */
typedef struct {
    const BandNode *tree;
    Rank rank;
    bool exact;
} BestCase;

static BestCase best_case_of(const Crowd *crowd, const BandNode *tree)
{
    if (!tree)
        return (BestCase){0};
    const Range priority = crowd_plan_range(crowd->world, &crowd->plan->priority, tree->box);
    BestCase best = {tree, tree->first->rank, range_is_point(priority)};
    best.rank.urgency = rank_urgency(priority.high, tree->job->operation->bound.needless);
    return best;
}

static void search(WaitClass *band, const BestCase *best)
{
    if (!best->tree)
        return;
    if (band->head) {
        const Rank head = class_rank_of(band, band->head);
        if (!rank_before(&best->rank, &head))
            return;
    }
    challenge(band, best->exact ? best->tree->first : best->tree->job);
    if (best->exact)
        return;
    const BestCase sides[2] = {best_case_of(band->crowd, best->tree->children[0]),
                               best_case_of(band->crowd, best->tree->children[1])};
    const int better = rank_before(&sides[1].rank, &sides[0].rank);
    search(band, &sides[better]);
    search(band, &sides[!better]);
}

NOT_INLINED void band_elect(WaitClass *band)
{
    set_root(band, band->tree);
    band->head = NULL;
    if (!band->tree)
        return;
    const Crowd *crowd = band->crowd;
    const BestCase all = crowd->sorting.wide & crowd->plan->ranks
                             ? best_case_of(crowd, band->tree)
                             : (BestCase){.tree = band->tree, .exact = true};
    search(band, &all);
}

NOT_INLINED Job *band_after(const WaitClass *band, const Job *job)
{
    const BandNode *node = job ? job->node->children[1] : band->tree;
    if (node) {
        while (node->children[0])
            node = node->children[0];
        return node->job;
    }
    for (node = job ? job->node : NULL; node && node->parent; node = node->parent)
        if (node->parent->children[0] == node)
            return node->parent->job;
    return NULL;
}

typedef struct {
    const Crowd *crowd;
    uint64_t answers;
    int count;
} AnswerRun;

static bool takes_in(AnswerRun *run, uint64_t answers, int count)
{
    if (run->count && answers != run->answers)
        return false;
    run->answers = answers;
    run->count += count;
    return true;
}

/* Says whether the whole tree belongs to the run. */
static bool extend(AnswerRun *run, const BandNode *tree)
{
    if (!tree)
        return true;
    const Crowd *crowd = run->crowd;
    const uint64_t answers = crowd_plan_answers(crowd->plan, crowd->world, crowd->sorting.wide, tree->job,
                                                tree->box, tree->count == 1);
    if (answers)
        return takes_in(run, answers, tree->count);
    return extend(run, tree->children[0]) &&
           takes_in(run,
                    crowd_plan_answers(crowd->plan, crowd->world, crowd->sorting.wide, tree->job,
                                       own_numbers(crowd, tree), true),
                    1) &&
           extend(run, tree->children[1]);
}

int band_first_run(const Crowd *crowd, const BandNode *tree, uint64_t *answers)
{
    AnswerRun run = {.crowd = crowd};
    extend(&run, tree);
    assert(run.count > 0);
    *answers = run.answers;
    return run.count;
}
