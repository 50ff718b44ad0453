#include "control/figures/writer.h"

#include <stdlib.h>

void writer_enlarge(FigureWriter *writer, size_t more)
{
    Outcome *outcome = writer->outcome;
    const size_t capacity = outcome->count + outcome->count / 2 + more + 256;
    Reading *readings = realloc(outcome->readings, capacity * sizeof *readings);
    if (!readings)
        guard_fail(writer->world->guard, NOWHERE, "out of memory for the figures of one replication");
    outcome->readings = readings;
    outcome->capacity = capacity;
}

FigureWriter writer_begin(Meter *meter, Outcome *outcome)
{
    World *world = meter->of.world;
    return (FigureWriter){
        .meter = meter, .world = world, .spec = world->spec, .outcome = outcome, .tick = world->clock.tick};
}

void write_loss(FigureWriter *writer, Figure subject, Loss loss)
{
    if (loss.delay > 0)
        write_subject(writer, subject, FOR_CAUSE | FOR_PASSED | FOR_KNOCK_ON, &(SubjectSums){.loss = loss});
}

double stored_sum(const FigureWriter *writer, Indices elements, int unit)
{
    double sum = 0;
    EACH_INDEX (index, elements) {
        const Element *element = &writer->world->state.elements[*index];
        if (element->kind == ELEMENT_BUNKER && element->unit == unit)
            sum += level_sum(writer, *index);
    }
    return sum;
}

void costs_add_operation(Costs *costs, const FigureWriter *writer, int operation)
{
    const OperationTally *sums = &writer->world->tally.operations[operation];
    costs->late += sums->late_cost * writer->money;
    costs->timeout += sums->timeout_cost / writer->days;
    costs->work += sums->work_cost / writer->days;
}

void costs_add_element(Costs *costs, const FigureWriter *writer, int element)
{
    /* Stock costs money all the time, as a price does, so its cost is a mean over time. */
    const double rate = writer->world->state.elements[element].holding_cost;
    if (rate != 0)
        costs->holding += level_sum(writer, element) / writer->busy * rate * 24;
}
