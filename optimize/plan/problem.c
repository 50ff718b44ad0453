#include "optimize/plan/problem.h"

#include "data/base/text.h"

#include <string.h>

static bool has_choice_or_move(const Operation *operation)
{
    return operation->variant_count > 1 || operation->variants->move;
}

static bool open_matching(bool *open, Arena *arena, const Operations *operations, const char *pattern,
                          Diagnostics *diagnostics)
{
    const char *valid = g_utf8_validate(pattern, -1, NULL) ? pattern : "?";
    const char *key = text_key(arena, valid);
    Suggestion suggestion = {.wanted = valid};
    bool any = false;
    for (int i = 0; i < operations->count; i++) {
        const Operation *operation = &operations->items[i];
        suggestion_offer(&suggestion, operation->name);
        if (!operation->is_stand && valid == pattern &&
            g_pattern_match_simple(key, text_key(arena, operation->name)))
            any = open[i] = true;
    }
    if (!any)
        diagnose_error(diagnostics, NOWHERE, "--at: no operation \"%s\" in operations.csv%s", valid,
                       suggestion_text(arena, &suggestion));
    return any;
}

static bool has_something_to_plan(const ModelSpec *spec, const bool *open, Diagnostics *diagnostics)
{
    for (int i = 0; i < spec->operations.count; i++)
        if (open[i])
            return true;
    diagnose_error(diagnostics, (Place){.file = "operations.csv"},
                   "no operation has a move or a second variant. Name the operations at which a train may "
                   "give way with --at");
    return false;
}

/* A design of the same model, in which a plan may bind the open operations too. */
static Design *bind_for_planning(Arena *arena, const Design *subject, const bool *open,
                                 Diagnostics *diagnostics)
{
    Model *model = ARENA_COPY(arena, Model, subject->model, 1);
    const DayPlan *given = model->spec.plan;
    DayPlan *plan = day_plan_new(arena, &model->spec);
    for (int i = 0; i < model->spec.operations.count; i++)
        plan->binds[i] = open[i] || (given && given->binds[i]);
    plan->count = given ? given->count : 0;
    plan->rows = given ? ARENA_COPY(arena, PlanRow, given->rows, given->count) : NULL;
    day_plan_index(plan, &model->spec);
    model->spec.plan = plan;
    Diagnostics *found = diagnostics_new(); /* The subject's warnings have been given already. */
    Design *design = design_bind(model, subject->parameters, found);
    if (!design)
        diagnostics_append(diagnostics, found);
    diagnostics_free(found);
    return design;
}

static const PlanPieces *single_pieces(Arena *arena, const Layout *layout)
{
    PlanPieces *single = ARENA_NEW(arena, PlanPieces, layout->count);
    for (int i = 0; i < layout->count; i++)
        single[i] = (PlanPieces){{1, ARENA_COPY(arena, int, &i, 1)}, layout->pieces[i].name};
    return single;
}

static const char *as_list_item(Arena *arena, const char *name)
{
    return strpbrk(name, ";,()") ? arena_printf(arena, "[%s]", name) : name;
}

static const PlanPieces *const *track_orders(Arena *arena, const ModelSpec *spec)
{
    const PlanPieces **all = ARENA_NEW(arena, const PlanPieces *, spec->elements.count);
    for (int e = 0; e < spec->elements.count; e++) {
        const Element *group = &spec->elements.items[e];
        if (group->places.count < 2)
            continue;
        PlanPieces *orders = ARENA_NEW(arena, PlanPieces, group->places.count);
        for (int i = 0; i < group->places.count; i++) {
            int *pieces = ARENA_COPY(arena, int, group->places.items, group->places.count);
            memmove(pieces + 1, pieces, (size_t)i * sizeof *pieces);
            pieces[0] = group->places.items[i];
            orders[i] = (PlanPieces){{group->places.count, pieces},
                                     arena_printf(arena, "%s; %s",
                                                  as_list_item(arena, spec->layout.pieces[*pieces].name),
                                                  as_list_item(arena, group->name))};
        }
        all[e] = orders;
    }
    return all;
}

bool plan_problem_read(PlanProblem *problem, Arena *arena, const Design *subject, PlanningRequest request,
                       bool *misused, Diagnostics *diagnostics)
{
    const Operations *operations = &subject->spec.operations;
    bool *open = ARENA_NEW(arena, bool, operations->count);
    const Lattice no_parameters = {.origin = subject};
    *problem = (PlanProblem){.open = open, .weighs = request.goal_text.in_each_condition};
    *misused = !goal_read(&problem->goal, arena, &no_parameters, request.goal_text, diagnostics);
    for (const char *const *pattern = request.at; pattern && *pattern; pattern++)
        *misused |= !open_matching(open, arena, operations, *pattern, diagnostics);
    for (int i = 0; !(request.at && *request.at) && i < operations->count; i++)
        open[i] = !operations->items[i].is_stand && has_choice_or_move(&operations->items[i]);
    if (*misused || !has_something_to_plan(&subject->spec, open, diagnostics))
        return false;
    problem->single = single_pieces(arena, &subject->spec.layout);
    problem->orders = track_orders(arena, &subject->spec);
    problem->design = bind_for_planning(arena, subject, open, diagnostics);
    return problem->design;
}
