#include "operations/model/day_plan.h"

#include <glib.h>

DayPlan *day_plan_new(Arena *arena, const ModelSpec *spec)
{
    Indices *arrivals = ARENA_NEW(arena, Indices, day_plan_train_count(spec));
    for (int i = 0; i < spec->arrival_count; i++)
        if (spec->arrivals[i].flow >= 0)
            indices_add(arena,
                        &arrivals[day_plan_train(spec, spec->arrivals[i].label, spec->arrivals[i].flow)], i);
    DayPlan *plan = ARENA_NEW(arena, DayPlan, 1);
    *plan = (DayPlan){.first_of_train = ARENA_NEW(arena, int, day_plan_train_count(spec)),
                      .first_of_other = ARENA_NEW(arena, int, day_plan_train_count(spec)),
                      .arrivals = arrivals,
                      .binds = ARENA_NEW(arena, bool, spec->operations.count)};
    day_plan_index(plan, spec);
    return plan;
}

static void link_row(DayPlan *plan, int index)
{
    PlanRow *row = &plan->rows[index];
    row->next_of_train = plan->first_of_train[row->at.train];
    plan->first_of_train[row->at.train] = index;
    row->next_of_other = plan->first_of_other[row->other.train];
    if (row->other.train)
        plan->first_of_other[row->other.train] = index;
}

void day_plan_index(DayPlan *plan, const ModelSpec *spec)
{
    for (int train = 0; train < day_plan_train_count(spec); train++)
        plan->first_of_train[train] = plan->first_of_other[train] = -1;
    for (int names_call = 0; names_call < 2; names_call++)
        for (int i = plan->count - 1; i >= 0; i--)
            if ((plan->rows[i].at.call != CALL_ANY) == names_call)
                link_row(plan, i);
}

const Itinerary *day_plan_itinerary(const DayPlan *plan, const ModelSpec *spec, int train)
{
    const Indices rows = plan->arrivals[train];
    const int index = rows.count && spec->itineraries.count ? spec->arrivals[*rows.items].itinerary : -1;
    return index < 0 ? NULL : &spec->itineraries.items[index];
}

char *day_plan_call_name(const DayPlan *plan, const ModelSpec *spec, PlanPoint point)
{
    if (point.call <= CALL_APPROACH)
        return g_strdup(point.call == CALL_ANY ? NULL : "(approach)");
    const Itinerary *itinerary = day_plan_itinerary(plan, spec, point.train);
    const Call *call = &itinerary->calls[point.call - CALL_APPROACH - 1];
    int count = 0, number = 0;
    for (const Call *it = itinerary->calls; it < itinerary->calls + itinerary->count; it++) {
        count += it->place == call->place;
        number = it == call ? count : number;
    }
    const char *place = spec->texts[call->place];
    return count > 1 ? g_strdup_printf("%s (%d)", place, number) : g_strdup(place);
}

void day_plan_bind(ModelSpec *spec, Binder *binder)
{
    if (!spec->plan)
        return;
    DayPlan *plan = ARENA_COPY(binder->arena, DayPlan, spec->plan, 1);
    plan->rows = ARENA_COPY(binder->arena, PlanRow, plan->rows, plan->count);
    for (PlanRow *row = plan->rows; row < plan->rows + plan->count; row++) {
        const double hold = formula_constant(&row->given_hold, binder, 0);
        if (hold < 0)
            diagnose_error(binder->diagnostics, row->given_hold.body->cell.place,
                           "a hold cannot be negative");
        row->hold = row->other.train && !formula_given(&row->given_hold) ? TICK_NEVER
                                                                         : clock_span(&spec->clock, hold);
    }
    spec->plan = plan;
}
