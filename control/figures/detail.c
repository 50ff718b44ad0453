/* Gathers the sums of the subjects that break the others down: stages, trains, areas, components, knock-on
 * and punctuality. metrics.def says which figures follow from them. */
#include "control/figures/writer.h"

static void write_stages(FigureWriter *writer)
{
    Tally *tally = &writer->world->tally;
    MapEntries *stages = &writer->account->sorted;
    map_sorted(&tally->stages, stages);
    for (int i = 0; i < stages->count; i++)
        stages->items[i].key =
            pair_key((int)(uint32_t)stages->items[i].key, (int)(stages->items[i].key >> 32));
    for (int i = 0; i < writer->spec->operations.count; i++)
        if (tally->operations[i].first.flow >= 0)
            STACK_PUSH(tally->guard, *stages) =
                (MapEntry){pair_key(tally->operations[i].first.flow, i), &tally->operations[i].first};
    map_entries_sort(stages);
    for (int i = 0; i < stages->count; i++) {
        const Stage *stage = stages->items[i].record;
        write_subject(writer, subject_at(SCOPE_STAGE, stage->flow, (int)(uint32_t)stages->items[i].key),
                      FOR_STAGE | FOR_DUE, &(SubjectSums){.stage = *stage, .loss.delay = stage_delay(stage)});
    }
}

/* The delay that a train caused goes under its label alone, which sorts before its operations. */
static void write_trains(FigureWriter *writer)
{
    Map *trains = &writer->world->tally.trains;
    DelayAccount *account = writer->account;
    for (int i = 0; i < account->causes.count; i++) {
        const Cause *cause = account->causes.items[i];
        if (cause->blocker.why > WHY_BOXED)
            ((Lateness *)map_obtain(trains, pair_key(cause->blocker.why - WHY_BOXED, 0)))->sum +=
                cause->delay;
    }
    map_sorted(trains, &account->sorted);
    for (int i = 0; i < account->sorted.count; i++) {
        const MapEntry entry = account->sorted.items[i];
        const Lateness *sums = entry.record;
        const Figure subject = subject_at(SCOPE_TRAIN, (int)(entry.key >> 32), (int)(uint32_t)entry.key);
        if ((uint32_t)entry.key)
            write_subject(writer, subject, FOR_DUE, &(SubjectSums){.stage.lateness = *sums});
        else
            write_subject(writer, subject, FOR_TRAIN, &(SubjectSums){.delay_caused = sums->sum});
    }
}

static void write_knock_on(FigureWriter *writer)
{
    const CauseState *causes = &writer->world->causes;
    Loss at_members = {0};
    for (int i = 0; !causes->followed && i < writer->spec->elements.count; i++)
        if (writer->spec->elements.items[i].member_count && usage_of(writer->world, i).occupied > 0)
            loss_add(&at_members, writer->account->elements[i].caused, 1);
    for (int waited = 0, pair = 0; waited < causes->flow_count; waited++)
        for (int in_way = 0; in_way < causes->flow_count; in_way++, pair++)
            write_loss(writer, subject_at(SCOPE_KNOCK_ON, waited, in_way),
                       causes->followed ? causes->knock_on[pair] : at_members);
}

static void write_area(FigureWriter *writer, int area)
{
    const World *world = writer->world;
    const AreaTally *own = &world->tally.areas[area];
    const Indices parts = writer->spec->elements.area_parts[area];
    const double present = integral_until(&own->jobs, world->state.now);
    SubjectSums sums = {.present = present, .stay = present, .left = own->departures};
    EACH_INDEX (element, parts) {
        loss_add(&sums.loss, writer->account->elements[*element].caused, 1);
        loss_add(&sums.root, writer->account->elements[*element].root, 1);
        const Usage usage =
            world->state.elements[*element].kind == ELEMENT_BOOLEAN ? usage_of(world, *element) : (Usage){0};
        sums.usage.working += usage.working;
        sums.usage.in_service += usage.in_service;
    }
    write_subject(writer, subject_at(SCOPE_AREA, area, 0), FOR_AREA, &sums);
    for (int unit = 0; unit < writer->spec->elements.unit_count; unit++) {
        const double stay =
            integral_until(&own->carried[unit], world->state.now) + stored_sum(writer, parts, unit);
        write_subject(writer, subject_at(SCOPE_AREA, area, unit + 1), FOR_AREA_UNIT,
                      &(SubjectSums){.stay = stay, .left = world->tally.units[unit].left});
    }
}

static void write_component(FigureWriter *writer, int index)
{
    const MeteredComponent *component = &writer->meter->of.components[index];
    SubjectSums sums = {.price = component->price};
    EACH_INDEX (operation, component->operations) {
        costs_add_operation(&sums.costs, writer, *operation);
        loss_add(&sums.loss, writer->account->operations[*operation].suffered, 1);
    }
    EACH_INDEX (element, component->elements) {
        costs_add_element(&sums.costs, writer, *element);
        sums.delay_caused += writer->account->elements[*element].caused.delay;
        loss_add(&sums.root, writer->account->elements[*element].root, 1);
    }
    write_subject(writer, subject_at(SCOPE_COMPONENT, index, 0), FOR_COMPONENT, &sums);
}

static void write_punctuality(FigureWriter *writer)
{
    MapEntries *entries = &writer->account->sorted;
    map_sorted(&writer->world->tally.punctuality, entries);
    for (const MapEntry *it = entries->items; it < entries->items + entries->count; it++) {
        const Punctuality *sums = it->record;
        const FigureScope scope = it->key >> 32 ? SCOPE_FLOW_PUNCTUALITY : SCOPE_PUNCTUALITY;
        if (scope == SCOPE_FLOW_PUNCTUALITY && writer->spec->flow_count == 1)
            continue;
        for (int i = 0; i < writer->spec->tolerances.count; i++)
            write_subject(writer, subject_at(scope, (int)(uint32_t)it->key, i), FOR_TOLERANCE,
                          &(SubjectSums){.part = sums->within[i], .whole = sums->count});
    }
}

void figure_details_write(FigureWriter *writer)
{
    if (writer->spec->flow_count > 1)
        write_stages(writer);
    write_trains(writer);
    for (int area = 0; area < writer->spec->elements.area_count; area++)
        write_area(writer, area);
    for (int i = 0; i < writer->meter->of.component_count; i++)
        write_component(writer, i);
    write_knock_on(writer);
    write_punctuality(writer);
}
