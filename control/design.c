#include "control/design.h"

#include "control/choice.h"
#include "control/setting_bind.h"
#include "operations/lowering/lowering.h"
#include "operations/model/traffic.h"

static void bind_times(Design *design, Binder *binder)
{
    const Model *model = design->model;
    Clock *clock = &design->spec.clock;
    const double day = clock_day(clock), finest = 0.999e-9 / clock->unit_seconds;
    const int errors = diagnostics_error_count(binder->diagnostics);
    clock->tick =
        setting_within(setting_formula(model, 0, "tick"), binder, finest, day, "between 1e-9 s and 1 d");
    clock->per_unit = 1 / clock->tick;
    clock->day = clock_span(clock, day);
    if (diagnostics_error_count(binder->diagnostics) > errors ||
        !formula_given(setting_formula(model, 0, "tick")))
        return;
    const double longest = clock_time(clock, TICK_LIMIT / 2);
    design->warmup_auto = !formula_given(setting_formula(model, 0, "warmup"));
    design->warmup = setting_within(setting_formula(model, 0, "warmup"), binder, 0, longest,
                                    "between 0 and 5e14 ticks: shorten it, or choose a coarser tick");
    design->horizon = setting_within(setting_formula(model, 0, "horizon"), binder, clock->tick / 2, longest,
                                     "between one tick and 5e14 ticks: change it, or the tick");
}

static void bind_all(Design *design, Binder *binder)
{
    const Model *model = design->model;
    ModelSpec *spec = &design->spec;
    bind_times(design, binder);
    design->replications = (int)setting_value(model, 0, "replications", binder);
    design->seed = (uint64_t)setting_value(model, 0, "seed", binder);
    settings_check_shared(model, binder);
    settings_bind_moves(spec, model, binder);
    spec_bind(spec, binder, (int)setting_value(model, 0, "route_variants", binder),
              setting_value(model, 0, "resample", binder));
    controls_bind(&design->controls, binder);
    if (!model->warmup_given && !diagnostics_error_count(binder->diagnostics))
        design->warmup_auto = traffic_repeats(spec, design->horizon);
}

Design *design_bind(const Model *model, const double *parameters, Diagnostics *diagnostics)
{
    return design_bind_altered(model, parameters, (Alterations){0}, diagnostics);
}

double design_price(const Model *model, const double *parameters, Diagnostics *diagnostics)
{
    Binder binder = {.parameters = parameters};
    double price = 0;
    for (int i = 0; i < model->parameter_count; i++) {
        const Parameter *it = &model->parameters[i];
        if (it->price_varies && !binder.arena)
            binder = (Binder){arena_new(), diagnostics_new(), parameters};
        price +=
            parameters[i] * (it->price_varies ? formula_constant(&it->given.price, &binder, 0) : it->price);
    }
    if (binder.arena) {
        if (diagnostics)
            diagnostics_append(diagnostics, binder.diagnostics);
        diagnostics_free(binder.diagnostics);
        arena_free(binder.arena);
    }
    return price;
}

static Design *bind_to(const Model *model, const double *parameters, Alterations alterations,
                       Diagnostics *diagnostics)
{
    Arena *arena = arena_new();
    Design *design = ARENA_NEW(arena, Design, 1);
    double *values = ARENA_NEW(arena, double, model->parameter_count);
    *design = (Design){.model = model,
                       .arena = arena,
                       .spec = model->spec,
                       .controls = model->controls,
                       .parameters = values,
                       .alterations = alterations_copy(arena, alterations)};
    for (int i = 0; i < model->parameter_count; i++)
        values[i] = parameters ? parameters[i] : model->parameters[i].value;
    Binder binder = {arena, diagnostics_new(), values};
    design->price = design_price(model, values, binder.diagnostics);
    alterations_apply(design->alterations, model, &design->spec, &binder);
    bind_all(design, &binder);
    const bool wrong = diagnostics_error_count(binder.diagnostics) > 0;
    diagnostics_append(diagnostics, binder.diagnostics);
    diagnostics_free(binder.diagnostics);
    if (wrong) {
        design_free(design);
        return NULL;
    }
    operations_lower(&design->spec, arena);
    interests_find(&design->interests, arena, &design->spec, &design->controls);
    return design;
}

Design *design_bind_altered(const Model *model, const double *parameters, Alterations alterations,
                            Diagnostics *diagnostics)
{
    Model *chosen = NULL;
    if (parameters && !choices_load(model, parameters, &chosen, diagnostics))
        return NULL;
    Design *design = bind_to(chosen ? chosen : model, parameters, alterations, diagnostics);
    if (design) {
        design->model = model;
        design->chosen = chosen;
    } else {
        model_free(chosen);
    }
    return design;
}

void design_free(Design *design)
{
    if (!design)
        return;
    model_free(design->chosen);
    arena_free(design->arena);
}
