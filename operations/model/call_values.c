#include "operations/model/call_values.h"

#include <assert.h>

static Formula constant(double value)
{
    return (Formula){.shape = SHAPE_CONSTANT, .value = value};
}

/* Sets the columns that every call has. `call` is NULL before the first call and after the last. */
static void give_fixed(const ModelSpec *spec, const CallProgress *progress, const Call *call, int number,
                       bool next, CallSetter *set, void *context)
{
    const Clock *clock = &spec->clock;
    const bool stops = call && !call->pass;
    const double values[CALL_OWN] = {
        [CALL_PLACE] = call ? call->place : 0,
        [CALL_TARGET] = call ? call->target : 0,
        [CALL_ARRIVAL] = call ? clock_time(clock, call->arrives) + progress->shift : progress->planned,
        [CALL_DEPARTURE] = call ? clock_time(clock, call->departs) + progress->shift : progress->planned,
        [CALL_DWELL] = stops ? clock_time(clock, call->departs - call->arrives) : 0,
        [CALL_PASS] = call && call->pass,
    };
#pragma GCC unroll 6
    for (int c = 0; c < CALL_OWN; c++) {
        const CallColumn *column = &spec->itineraries.columns[c];
        const Formula value = constant(values[c]);
        if (c == CALL_DWELL && stops && formula_given(&call->dwell))
            set(context, next ? column->next : column->here, &call->dwell, number);
        else
            set(context, next ? column->next : column->here, &value, number);
    }
}

static const Formula *row_value(const Arrival *row, int attribute)
{
    for (int i = 0; row && i < row->attribute_count; i++)
        if (row->attributes[i].attribute == attribute)
            return &row->attributes[i].value;
    return NULL;
}

static void give_call(const ModelSpec *spec, const CallProgress *progress, bool next, CallSetter *set,
                      void *context)
{
    const Itineraries *all = &spec->itineraries;
    const int number = progress->reached + next;
    const Call *call =
        number >= 1 && number <= progress->itinerary->count ? &progress->itinerary->calls[number - 1] : NULL;
    give_fixed(spec, progress, call, number, next, set, context);
    for (int c = CALL_OWN; c < all->column_count; c++) {
        const int attribute = next ? all->columns[c].next : all->columns[c].here;
        const Formula value = call ? call->own[c - CALL_OWN] : (Formula){0};
        const Formula *otherwise =
            formula_given(&value) ? NULL : row_value(progress->row, all->columns[c].here);
        /* A train keeps its length until a call gives another. */
        if (formula_given(&value) || attribute != spec->length)
            set(context, attribute, otherwise ? otherwise : &value, otherwise ? 0 : number);
    }
}

void call_values_give(const ModelSpec *spec, const CallProgress *progress, CallSetter *set, void *context)
{
    const Itineraries *all = &spec->itineraries;
    assert(progress->reached >= 0 && progress->reached <= progress->itinerary->count);
    const Assignment own[] = {
        {all->itinerary, constant((double)(progress->itinerary - all->items + 1))},
        {all->reached, constant(progress->reached)},
        {all->left, constant(progress->itinerary->count - progress->reached)},
        {all->shift, constant(progress->shift)},
    };
#pragma GCC unroll 4
    for (size_t i = 0; i < sizeof own / sizeof *own; i++)
        set(context, own[i].attribute, &own[i].value, 0);
    give_call(spec, progress, false, set, context);
    give_call(spec, progress, true, set, context);
}

Place call_values_place(const ModelSpec *spec, const Arrival *row, int attribute, int reached)
{
    const Itineraries *all = &spec->itineraries;
    for (int c = 0; row->itinerary >= 0 && c < all->column_count; c++) {
        const CallColumn column = all->columns[c];
        const int index = reached - (attribute == column.here);
        if ((attribute != column.here && attribute != column.next) || index < 0 ||
            index >= all->items[row->itinerary].count)
            continue;
        const Row *call = all->items[row->itinerary].calls[index].row;
        return (Place){call->header->file, call->line,
                       c <= CALL_TARGET ? "place" : spec->attributes[column.here]->name};
    }
    return NOWHERE;
}

bool operation_needs_call(const Operation *operation)
{
    for (int i = 0; i < operation->variant_count; i++)
        if (!operation->variants[i].to_next_call)
            return false;
    return true;
}
