#include "control/deadlock/deadlock.h"

#include "control/deadlock/suspect.h"
#include "data/base/name_list.h"
#include "operations/engine/follow_plan.h"
#include "operations/engine/hold.h"
#include "operations/engine/job.h"
#include "operations/engine/needs.h"
#include "operations/movement/drive.h"
#include "operations/movement/move.h"

#include <assert.h>
#include <glib.h>

enum { CYCLE_SHOWN = 12 };

static void add_edge(DeadlockSearch *search, int to)
{
    assert(search->vertices.count > 0);
    assert(to >= 0 && to < search->world->spec->elements.count + search->jobs.count);
    STACK_PUSH(search->world->guard, search->edges) = to;
    search->vertices.items[search->vertices.count - 1].count++;
}

static void add_vertex(DeadlockSearch *search)
{
    STACK_PUSH(search->world->guard, search->vertices) = (WaitVertex){.first = search->edges.count, .at = -1};
}

static void add_element(DeadlockSearch *search, int index)
{
    const World *world = search->world;
    const Element *element = &world->state.elements[index];
    add_vertex(search);
    for (int i = 0; element->kind == ELEMENT_GROUP && i < element->parts.count; i++)
        add_edge(search, element->parts.items[i]);
    for (int i = -1; element->kind == ELEMENT_BOOLEAN && i < element->with.count; i++) {
        const Element *it = i < 0 ? element : &world->state.elements[element->with.items[i]];
        const Hold *berth = it->piece < 0 ? NULL : world->railway.tracks[it->piece].end[SIDE_LEFT];
        for (int member = it->first_member; !berth && member < it->first_member + it->member_count; member++)
            if (world->state.members[member].occupied)
                add_edge(search, world->holding.holders[member]->job->vertex);
        for (; berth; berth = berth->beside[SIDE_RIGHT])
            add_edge(search, berth->job->vertex);
    }
}

static bool is_needed(const Operation *operation, int element)
{
    for (const Variant *v = operation->variants; v < operation->variants + operation->variant_count; v++)
        for (int i = 0; i < v->need_count; i++)
            if (v->needs[i].element == element)
                return true;
    return false;
}

/* Whether some move of the job's has a route that leaves its track by that side. */
static bool may_leave_by(World *world, Job *job, Side side)
{
    const Operation *operation = job->operation;
    for (const Variant *v = operation->variants; v < operation->variants + operation->variant_count; v++) {
        if (!v->move || !variant_may_apply(world, job, v))
            continue;
        if (v->move->light)
            return true;
        const Indices targets = move_targets(world, job, v->move, job->position, NULL);
        EACH_INDEX (target, targets)
            if (piece_fits(&world->spec->layout.pieces[*target], job->attributes[world->spec->length]) &&
                move_routes(world, job, v->move, job->position, *target, side).count)
                return true;
    }
    return false;
}

/* A job that is boxed in waits for the neighbours in its way, not for the track that it stands on itself.
 * Says whether any job is behind the obstacle. */
static bool add_obstacle(DeadlockSearch *search, Job *job, int element)
{
    const Hold *own = hold_of_position(search->world, job);
    if (!own || !own->berth || own->element != element || is_needed(job->operation, element)) {
        add_edge(search, element);
        return search->vertices.items[element].count > 0;
    }
    const int edges = search->edges.count;
    for (int side = 0; side < 2; side++)
        if (own->beside[side] && may_leave_by(search->world, job, (Side)side))
            add_edge(search, own->beside[side]->job->vertex);
    return search->edges.count > edges;
}

static char *move_lack(World *world, const Job *job, const Element *target)
{
    const Piece *pieces = world->spec->layout.pieces;
    const double length = job->attributes[world->spec->length];
    bool built = false, fits = false;
    EACH_INDEX (piece, target->places) {
        built |= pieces[*piece].built;
        fits |= piece_fits(&pieces[*piece], length);
    }
    if (target->places.count && !built)
        return g_strdup_printf("no track of \"%s\" exists", target->name);
    if (built && !fits)
        return g_strdup_printf("it is %.10g m long, and fits no track of \"%s\"", length, target->name);
    if (job->position < 0)
        return g_strdup_printf("no route leads to \"%s\"", target->name);
    return g_strdup_printf("standing on \"%s\", it has no route to \"%s\"", pieces[job->position].name,
                           target->name);
}

static char *lack_of(DeadlockSearch *search, const Job *job)
{
    assert(search->reason.blockers.count > 0);
    World *world = search->world;
    const int index = search->reason.blockers.items[0].element;
    const Element *element = &world->state.elements[index];
    if (element->kind == ELEMENT_REASON)
        return g_strdup("no variant's when can hold for it");
    if (element->kind == ELEMENT_BUNKER)
        return g_strdup_printf("its amount is more than \"%s\" can hold (%.0f)", element->name,
                               element->capacity);
    if (is_needed(job->operation, index))
        return g_strdup_printf("it needs more of \"%s\" than there can be free at once (there %s %d)",
                               element->name, element->member_count == 1 ? "is" : "are",
                               element->member_count);
    return move_lack(world, job->position < 0 && search->choice.partner ? search->choice.partner : job,
                     element);
}

static void add_job(DeadlockSearch *search, Job *job, bool *warned)
{
    World *world = search->world;
    const WaitReason *reason = &search->reason;
    Job *awaited;
    add_vertex(search);
    suspect_is_stuck(search, job, &awaited);
    if (awaited)
        add_edge(search, awaited->vertex);
    for (const Job *branch = job->child; branch; branch = branch->sibling)
        add_edge(search, branch->vertex);
    bool hindered = awaited || job->state == JOB_AWAITING;
    for (int i = 0; !awaited && i < reason->obstacles.count; i++)
        hindered |= add_obstacle(search, job, reason->obstacles.items[i]);
    if (hindered || warned[job->operation->index] || !reason->blockers.count)
        return;
    warned[job->operation->index] = true;
    g_autofree char *lack = lack_of(search, job);
    diagnose_warning(world->guard->diagnostics, job->operation->place, "%s can never start \"%s\": %s%s",
                     job_text(world, job).text, job->operation->name, lack,
                     world->plan && plan_binds(world, job) ? "; see its row in plan.csv" : "");
}

/* Searches depth first. If it finds a cycle, it leaves that at the end of `path`, and gives the index at
 * which the cycle begins. Otherwise it gives -1. */
static int find_cycle(DeadlockSearch *search, int start)
{
    WaitVertex *vertices = search->vertices.items;
    search->path.count = 0;
    for (int next = start;;) {
        if (vertices[next].on_path) {
            int at = 0;
            while (search->path.items[at] != next)
                at++;
            return at;
        }
        if (vertices[next].at < 0) {
            vertices[next].at = 0;
            vertices[next].on_path = true;
            STACK_PUSH(search->world->guard, search->path) = next;
        }
        for (;; search->path.count--) {
            if (!search->path.count)
                return -1;
            WaitVertex *top = &vertices[search->path.items[search->path.count - 1]];
            top->on_path = top->at < top->count;
            if (top->on_path) {
                next = search->edges.items[top->first + top->at++];
                break;
            }
        }
    }
}

static Tick stuck_since(const Job *job)
{
    return job->state == JOB_AWAITING ? job->extras->idle_since : job->rank.ready;
}

static void describe(GString *text, const DeadlockSearch *search, const Job *job, int wanted)
{
    const World *world = search->world;
    const int elements = world->spec->elements.count;
    NameList held = {0};
    for (const Hold *hold = job->held; hold; hold = hold->next)
        name_list_add(&held, world->state.elements[hold->element].name);
    g_string_append_printf(text, "\n  %s%s ", job->parent ? "a branch of " : "", job_text(world, job).text);
    if (job->held)
        g_string_append_printf(text, "holds %s and ", held.text);
    g_string_append_printf(text, "has waited at \"%s\"", job->operation->name);
    if (job_drive(job))
        g_string_append_printf(text, ", at the end of \"%s\",",
                               world->spec->layout.pieces[job->position].name);
    g_string_append_printf(text, " since %s for ", world_time_text(world, stuck_since(job)).text);
    const Job *other = wanted < elements ? NULL : search->jobs.items[wanted - elements];
    if (!other)
        g_string_append_printf(text, "\"%s\"", world->state.elements[wanted].name);
    else if (other->parent == job)
        g_string_append_printf(text, "its branch at \"%s\"", other->operation->name);
    else
        g_string_append_printf(
            text, "%s%s", job_text(world, other).text,
            world->plan && plan_awaits(world, job, other) ? ", to which it gives way in plan.csv" : "");
}

static void report_cycle(DeadlockSearch *search, const int *cycle, int length)
{
    assert(length > 0);
    const World *world = search->world;
    const int elements = world->spec->elements.count;
    g_autoptr(GString) text = g_string_new(NULL);
    const Job *last = NULL;
    int count = 0;
    search->cycle.count = 0;
    for (int i = 0; i < length; i++) {
        if (cycle[i] < elements)
            continue;
        const Job *job = search->jobs.items[cycle[i] - elements];
        last = !last || stuck_since(job) > stuck_since(last) ? job : last;
        search->since = stuck_since(last);
        STACK_PUSH(world->guard, search->cycle) = job->serial;
        if (count++ < CYCLE_SHOWN)
            describe(text, search, job, cycle[(i + 1) % length]);
    }
    if (count > CYCLE_SHOWN)
        g_string_append_printf(text, "\n  and so on, through %d more jobs", count - CYCLE_SHOWN);
    if (search->jobs.count > count)
        g_string_append_printf(text, "\n  %d more can never start either", search->jobs.count - count);
    if (last)
        diagnose_error(world->guard->diagnostics, last->operation->place, "deadlock since %s:%s",
                       world_time_text(world, stuck_since(last)).text, text->str);
}

DeadlockSearch *deadlock_search_new(World *world)
{
    DeadlockSearch *search = GUARD_NEW(world->guard, DeadlockSearch, 1);
    *search = (DeadlockSearch){.world = world, .reason = {.favourable = true, .guard = world->guard}};
    choice_init(&search->choice, world->guard, world->spec);
    map_init(&search->joiners, world->guard, sizeof(Job *));
    map_init(&search->trains, world->guard, sizeof(Job *));
    return search;
}

bool deadlock_find(DeadlockSearch *search)
{
    suspects_find(search);
    if (!search->jobs.count)
        return false;
    World *world = search->world;
    const int elements = world->spec->elements.count;
    search->vertices.count = search->edges.count = 0;
    for (int i = 0; i < search->jobs.count; i++)
        search->jobs.items[i]->vertex = elements + i;
    for (int i = 0; i < elements; i++)
        add_element(search, i);
    bool *warned = GUARD_NEW(world->guard, bool, world->spec->operations.count);
    for (int i = 0; i < search->jobs.count; i++)
        add_job(search, search->jobs.items[i], warned);
    guard_release(warned);
    for (int start = elements; start < search->vertices.count; start++) {
        const int at = find_cycle(search, start);
        if (at >= 0) {
            report_cycle(search, search->path.items + at, search->path.count - at);
            return true;
        }
    }
    return false;
}
