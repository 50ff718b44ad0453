/* The changes that send a train another way: by another variant, to another track or over another route. */
#include "optimize/plan/amend_state.h"

#include "operations/movement/move_query.h"
#include "optimize/plan/detour.h"

static const Operation *operation_of(const Amender *amender, const PlanVisit *visit)
{
    return &amender->spec->operations.items[visit->at.operation];
}

/* Tracks belong to one variant, and a route to one track. So the later decisions go when an earlier one
 * changes. */
static void choose(Amender *amender, PlanRow chosen)
{
    for (guint i = amender->rows->len; i-- > 0;) {
        const PlanRow *row = plan_row(amender->rows, i);
        if (plan_points_equal(row->at, chosen.at) && plan_row_decision(row) > plan_row_decision(&chosen) &&
            plan_row_decision(row) != DECIDES_WAIT)
            g_array_remove_index_fast(amender->rows, i);
    }
    plan_put(amender->rows, chosen);
}

static bool choose_track(Amender *amender, const PlanVisit *visit, int piece)
{
    const PlanProblem *problem = amender->problem;
    const Indices places = amender->spec->elements.items[visit->target].places;
    int position = 0;
    while (position < places.count && places.items[position] != piece)
        position++;
    if (position == places.count || !piece_fits(&amender->spec->layout.pieces[piece], visit->length))
        return false;
    /* A train that came to its track by giving way may be sent there at once instead. */
    if (piece == visit->track && !amend_drop_giving_way(amender, visit->at.train, 0))
        return false;
    const bool alone = chance(amender, problem->random ? 0.2 : 0.5);
    choose(amender,
           (PlanRow){.at = visit->at,
                     .variant = -1,
                     .tracks = alone ? problem->single[piece] : problem->orders[visit->target][position]});
    return true;
}

/* A variant that needs nothing is work that is left out, or a rule of the model. So it is never chosen, nor
 * replaced by a later one. */
static bool choose_variant(Amender *amender, const PlanVisit *visit, int variant)
{
    const Operation *operation = operation_of(amender, visit);
    if (variant == visit->variant || variant >= operation->variant_count ||
        variant_needs_nothing(&operation->variants[MIN(variant, visit->variant)]) ||
        variant_needs_nothing(&operation->variants[variant]))
        return false;
    choose(amender, (PlanRow){.at = visit->at, .variant = variant});
    return true;
}

static bool has_tracks(const Amender *amender, const PlanVisit *visit)
{
    return visit->target >= 0 && amender->problem->orders[visit->target];
}

/* One of the job's open visits up to this one that left a choice, most often the latest; or NULL. */
static const PlanVisit *choice_before(Amender *amender, const PlanVisit *visit)
{
    const PlanVisit *found = NULL;
    for (; (visit = amend_decision(amender, visit)); visit = diary_visit(amender->diary, visit->previous)) {
        if (operation_of(amender, visit)->variant_count < 2 && !has_tracks(amender, visit))
            continue;
        found = visit;
        if (chance(amender, 0.8))
            break;
    }
    return found;
}

/* Sends the train another way: that of `model` if it is given, or else any. */
static bool redirect(Amender *amender, const PlanVisit *visit, const PlanVisit *model)
{
    const int variants = operation_of(amender, visit)->variant_count;
    if (has_tracks(amender, visit) && (variants < 2 || chance(amender, 0.7))) {
        const Indices places = amender->spec->elements.items[visit->target].places;
        if (!choose_track(amender, visit,
                          model ? model->track : places.items[roll(amender, (guint)places.count)]))
            return false;
    } else if (!choose_variant(amender, visit, model ? model->variant : roll(amender, (guint)variants))) {
        return false;
    }
    if (chance(amender, 0.5))
        amend_drop_giving_way(amender, visit->at.train, 0);
    return true;
}

/* A train that waited, one that it waited for, or any other. */
static const PlanVisit *any_choice(Amender *amender)
{
    const PlanConflict conflict = amend_any_conflict(amender);
    const int which = roll(amender, 3);
    return choice_before(amender, which == 0   ? amend_any_visit(amender)
                                  : which == 1 ? conflict.waiting
                                               : conflict.blocker);
}

bool amend_redirect_one(Amender *amender)
{
    const PlanVisit *visit = any_choice(amender);
    return visit && redirect(amender, visit, NULL);
}

bool amend_redirect_two(Amender *amender)
{
    const PlanVisit *one = any_choice(amender);
    const PlanVisit *other =
        one ? choice_before(amender, amend_any_neighbour(amender, one, chance(amender, 0.5) ? 1 : -1)) : NULL;
    if (!other || other->at.train == one->at.train || !redirect(amender, one, other))
        return false;
    redirect(amender, other, chance(amender, 0.7) ? one : NULL);
    return true;
}

/* A planned route would replace the operation's own `via`, which is a rule of the model. */
static bool may_plan_route(const Amender *amender, const PlanVisit *visit)
{
    const Operation *operation = operation_of(amender, visit);
    for (const Variant *v = operation->variants; v < operation->variants + operation->variant_count; v++) {
        if (v->move && v->move->via.count)
            return false;
        for (int i = 0; i < v->named_count; i++)
            if (v->named[i].kind == NAMED_VIA)
                return false;
    }
    return visit->target >= 0 && amender->problem->open[visit->at.operation];
}

bool amend_reroute(Amender *amender)
{
    const PlanConflict conflict = amend_any_conflict(amender);
    const bool blocker_turns = chance(amender, 0.75);
    const PlanVisit *visit = blocker_turns ? conflict.blocker : conflict.waiting;
    if (!visit || !may_plan_route(amender, visit))
        return false;
    const double piece_share = amender_share(amender), track_share = amender_share(amender);
    const int piece =
        plan_detour(amender->router, amender->diary, visit,
                    blocker_turns ? conflict.waiting : conflict.blocker, piece_share, track_share);
    if (piece >= 0)
        choose(amender, (PlanRow){.at = visit->at, .variant = -1, .via = amender->problem->single[piece]});
    return piece >= 0;
}
