/* Gathers the sums of the main subjects: the model, its flows, operations, elements, causes, decisions and
 * units. metrics.def says which figures follow from them. */
#include "control/figures/writer.h"

#include "elements/bunker.h"
#include "elements/multi.h"
#include "operations/engine/job.h"

static void write_model(FigureWriter *writer)
{
    Costs costs = {0};
    for (int i = 0; i < writer->spec->operations.count; i++)
        costs_add_operation(&costs, writer, i);
    EACH_INDEX (bunker, writer->spec->elements.bunkers)
        costs_add_element(&costs, writer, *bunker);
    const SubjectSums sums = {
        .price = writer->meter->of.price, .loss = writer->account->total, .costs = costs};
    write_subject(writer, subject_at(SCOPE_MODEL, 0, 0), FOR_MODEL, &sums);
}

static void write_flows(FigureWriter *writer)
{
    for (int i = 0; i < writer->spec->flow_count; i++) {
        const FlowTally *flow = &writer->world->tally.flows[i];
        const SubjectSums sums = {.flow = flow,
                                  .present = integral_until(&flow->present, writer->world->state.now),
                                  .stay = flow->time,
                                  .left = flow->finished};
        write_subject(writer, subject_at(SCOPE_FLOW, i, 0), FOR_FLOW, &sums);
    }
}

static void add_stage(Stage *to, const Stage *stage)
{
    to->started += stage->started;
    to->wait += stage->wait;
    to->duration += stage->duration;
    to->lateness.count += stage->lateness.count;
    to->lateness.sum += stage->lateness.sum;
    to->lateness.late += stage->lateness.late;
}

static void write_operation(FigureWriter *writer, int operation, Stage all)
{
    Tally *tally = &writer->world->tally;
    const OperationTally *own = &tally->operations[operation];
    const OperationLoss *loss = &writer->account->operations[operation];
    Costs costs = {0};
    costs_add_operation(&costs, writer, operation);
    all.wait_max = own->wait_max;
    if (all.started > 0)
        waits_add_tail(&tally->waits, operation, (Tail){all.started, (double)own->wait_max, own->at_max});
    else
        all.wait = all.duration = 0;
    const SubjectSums sums = {.operation = own,
                              .stage = all,
                              .loss = loss->suffered,
                              .costs = costs,
                              .present =
                                  own->queued + integral_until(&own->standing, writer->world->state.now),
                              .waiting = own->standing.level + loss->queued,
                              .longest_open = (double)loss->longest_open,
                              .times = &tally->waits,
                              .series = operation};
    write_subject(writer, subject_at(SCOPE_OPERATION, operation, 0), FOR_OPERATION | FOR_LOOP | FOR_DUE,
                  &sums);
}

static void write_operations(FigureWriter *writer)
{
    MapEntries *stages = &writer->account->sorted;
    map_sorted(&writer->world->tally.stages, stages);
    for (int i = 0, at = 0; i < writer->spec->operations.count; i++) {
        Stage all = writer->world->tally.operations[i].first;
        for (; at < stages->count && (int)(stages->items[at].key >> 32) == i; at++)
            add_stage(&all, stages->items[at].record);
        write_operation(writer, i, all);
    }
}

HOT void gather_bunker(FigureWriter *writer, int bunker, SubjectSums *sums)
{
    State *state = &writer->world->state;
    Dwell *dwell = &writer->world->tally.dwell;
    const Lot *first = dwell->bunkers[bunker].first;
    Costs costs = {0};
    costs_add_element(&costs, writer, bunker);
    bunker_note_peak(state, bunker);
    sums->costs.holding = costs.holding;
    sums->stay = level_sum(writer, bunker);
    sums->left = state->items[bunker].taken;
    sums->level = state->values[value_slot(bunker)];
    sums->times = &dwell->times;
    sums->series = dwell_bunker_series(dwell, bunker);
    sums->longest_open = first ? state->now - first->stored : -INFINITY;
}

/* `shift` is the element's working hours, or NULL. */
static void write_element(FigureWriter *writer, int index, const WorkingHours *shift)
{
    const Element *element = &writer->spec->elements.items[index];
    const ElementLoss *blame = &writer->account->elements[index];
    if ((element->kind == ELEMENT_BOUNDARY || element->kind == ELEMENT_REASON) && blame->caused.delay <= 0 &&
        blame->late <= 0 && blame->timeout_cost == 0)
        return;
    SubjectSums sums = {.state = &writer->world->state.items[index],
                        .blame = blame,
                        .loss = blame->caused,
                        .root = blame->root,
                        .costs = {blame->late_cost * writer->money, blame->timeout_cost / writer->days},
                        .usage = usage_of(writer->world, index),
                        .members = element->member_count};
    /* The rows for members write nothing for an element that has none. */
    unsigned kinds = FOR_ELEMENT | FOR_MEMBERS;
    if (element->kind == ELEMENT_BOOLEAN && shift) {
        kinds |= FOR_HOURS;
        sums.overtime = shift->overtime;
    } else if (element->kind == ELEMENT_BUNKER) {
        kinds |= FOR_BUNKER;
        gather_bunker(writer, index, &sums);
    } else if (element->kind == ELEMENT_IMAGE) {
        Channel *channel = &writer->meter->of.information->channels[element->image];
        channel_book(channel, writer->world);
        kinds |= FOR_IMAGE;
        sums.channel = channel;
    } else if (element->kind == ELEMENT_MULTI) {
        kinds |= FOR_MULTI;
    }
    write_subject(writer, subject_at(SCOPE_ELEMENT, index, 0), kinds, &sums);
}

static void write_elements(FigureWriter *writer)
{
    Outages *outages = writer->meter->of.outages;
    const WorkingHours *shift = outages->shifts, *shifts_end = shift + outages->shift_count;
    outages_book_overtime(outages, writer->world);
    for (int i = 0; i < writer->spec->elements.count; i++) {
        while (shift < shifts_end && shift->element < i)
            shift++;
        write_element(writer, i, shift < shifts_end && shift->element == i ? shift : NULL);
    }
}

static void write_causes(FigureWriter *writer)
{
    DelayAccount *account = writer->account;
    Loss loss = {0};
    for (int i = 0; i < account->causes.count; i++) {
        const Cause *cause = account->causes.items[i];
        const Cause *next = account->causes.items[i + (i + 1 < account->causes.count)];
        loss_add(&loss, cause_loss(writer->world, cause), 1);
        if (next != cause && next->operation == cause->operation &&
            next->blocker.element == cause->blocker.element)
            continue;
        write_loss(writer, subject_at(SCOPE_CAUSE, cause->operation, cause->blocker.element), loss);
        loss = (Loss){0};
    }
    map_sorted(&account->passed, &account->sorted);
    for (int i = 0; i < account->sorted.count; i++) {
        const MapEntry entry = account->sorted.items[i];
        write_loss(writer, subject_at(SCOPE_PASSED, (int)(entry.key >> 32), (int)(uint32_t)entry.key),
                   *(const Loss *)entry.record);
    }
}

static void write_decisions(FigureWriter *writer)
{
    State *state = &writer->world->state;
    for (int i = 0; i < writer->spec->elements.count; i++) {
        if (state->elements[i].kind != ELEMENT_MULTI)
            continue;
        multi_book(state, i);
        for (int value = 0; value < state->elements[i].symbol->value_count; value++)
            write_subject(writer, subject_at(SCOPE_DECISION, i, value), FOR_DECISION,
                          &(SubjectSums){.part = state->items[i].shares[value]});
    }
}

static double oldest_of(const Lots *lots, int unit, double oldest)
{
    for (const Lot *lot = lots->first; lot; lot = lot->next)
        oldest = lot->unit == unit && lot->entered < oldest ? lot->entered : oldest;
    return oldest;
}

/* What is still there counts towards the longest dwell, or wagons that never leave would not show. */
static double longest_open_dwell(const World *world, int unit)
{
    double oldest = INFINITY;
    EACH_INDEX (bunker, world->spec->elements.bunkers)
        if (world->state.elements[*bunker].unit == unit)
            oldest = oldest_of(&world->tally.dwell.bunkers[*bunker], unit, oldest);
    EACH_JOB (job, world)
        oldest = job->extras ? oldest_of(&job->extras->lots, unit, oldest) : oldest;
    return world->state.now - oldest;
}

static void write_units(FigureWriter *writer)
{
    World *world = writer->world;
    for (int unit = 0; unit < writer->spec->elements.unit_count; unit++) {
        const UnitTally *own = &world->tally.units[unit];
        const double working = integral_until(&own->worked, world->state.now);
        const double waiting = integral_until(&own->carried, world->state.now) - working;
        const double stored = stored_sum(writer, writer->spec->elements.bunkers, unit);
        if (waiting + working + stored <= 0 && own->entered <= 0)
            continue;
        const SubjectSums sums = {.stay = waiting + working + stored,
                                  .entered = own->entered,
                                  .left = own->left,
                                  .dwell = {working, waiting, stored},
                                  .longest_open = longest_open_dwell(world, unit),
                                  .times = &world->tally.dwell.times,
                                  .series = unit};
        write_subject(writer, subject_at(SCOPE_UNIT, unit, 0), FOR_UNIT, &sums);
    }
}

void figures_write(FigureWriter *writer)
{
    const Clock *clock = &writer->world->clock;
    writer->account = delay_account_make(writer->meter);
    writer->money = clock->tick * clock->unit_seconds / 3600 / writer->days;
    write_model(writer);
    write_flows(writer);
    write_operations(writer);
    write_elements(writer);
    write_causes(writer);
    write_decisions(writer);
    write_units(writer);
    figure_details_write(writer);
}
