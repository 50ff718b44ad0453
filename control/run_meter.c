/* Connects a run's meter to the parts of the run and to its design. The meter lies below the model, so it is
 * given the few facts that it needs. */
#include "control/run_state.h"

/* Slices serve the pilot and the check of start-up bias. That check passes over a few days with a daily
 * rhythm. Half a day is taken off, so that the rounding of ticks cannot matter. */
static Tick least_sliced(const Design *design)
{
    if (design->warmup_auto || !traffic_has_daily_rhythm(&design->spec))
        return 0;
    return TRAFFIC_LEAST_STEADY_DAYS * design->spec.clock.day - design->spec.clock.day / 2;
}

void run_connect_meter(Run *run)
{
    const Design *design = run->design;
    const Model *model = design->model;
    MeteredComponent *components = GUARD_NEW(&run->guard, MeteredComponent, model->component_count);
    for (int i = 0; i < model->component_count; i++) {
        const Component *component = &model->components[i];
        components[i] = (MeteredComponent){component->operations, component->elements, 0};
        EACH_INDEX (parameter, component->parameters)
            components[i].price += design->parameters[*parameter] * model->parameters[*parameter].price;
    }
    meter_init(&run->meter, (Metered){.world = &run->world,
                                      .dispatcher = &run->dispatcher,
                                      .arrivals = &run->arrivals,
                                      .outages = &run->outages,
                                      .information = &run->information,
                                      .classifier = &run->classifier,
                                      .price = design->price,
                                      .least_sliced = least_sliced(design),
                                      .component_count = model->component_count,
                                      .promise_count = model->promise_count,
                                      .components = components,
                                      .promises = model->promises});
}
