#include "control/check/load.h"

#include "control/check/journey.h"
#include "control/check/load_rate.h"
#include "operations/model/traffic.h"

enum { EFFORT = 4096, ROUNDS_OF_FORMING = 12 };

/* Sums over the cohorts. */
typedef struct {
    const Design *design;
    const ModelSpec *spec;
    Loads loads;
    double *timed;   /* by operation: the rate of the jobs whose duration is in the sum */
    bool *abandoned; /* by operation */
    bool *uncertain; /* by operation: its rate is not known */
    bool spread;     /* some jobs were spread evenly over the tracks of a group */
} LoadSums;

static void occupy(LoadSums *sums, int element, double members, bool exact)
{
    ElementLoad *load = &sums->loads.elements[element];
    load->busy += members;
    load->at_least = load->at_least || !exact;
    EACH_INDEX (parallel, sums->spec->elements.items[element].with) {
        sums->loads.elements[*parallel].busy += members;
        sums->loads.elements[*parallel].at_least |= !exact;
    }
}

static void note_reach(void *context, const Visit *visit)
{
    LoadSums *sums = context;
    sums->loads.operations[visit->operation->index].rate += visit->cohort->rate;
    sums->uncertain[visit->operation->index] |= visit->cohort->uncertain != 0;
    sums->spread |= visit->way_count > visit->variant_count;
}

static void book_needs(LoadSums *sums, const Stay *stay, double rate)
{
    const Variant *variant = stay->way->variant;
    RangeScope before = stay->scope;
    before.attributes = stay->visit->cohort->attributes;
    for (const Need *need = variant->needs; need < variant->needs + variant->need_count; need++) {
        const Range amount = formula_range(&need->amount, &before);
        const Range time =
            formula_given(&need->span) ? formula_range(&need->span, &stay->scope) : stay->duration;
        const bool sure = !stay->visit->cohort->uncertain && visit_always_needs(stay->visit, need->element);
        const double members =
            sure && !need->hold ? rate * fmax(0, round_half_up(amount.low)) * fmax(0, time.low) : 0;
        occupy(sums, need->element, members,
               sure && !need->hold && range_is_point(amount) && range_is_point(time));
    }
}

/* With signals, a train takes its target only with its last block. */
static double target_share(const ModelSpec *spec, const Stay *stay)
{
    return stay->cleared && stay->way->route ? stay->cleared[stay->way->route->count]
                                             : !spec->layout.signalled;
}

static void book_tracks(LoadSums *sums, const Stay *stay, double busy)
{
    const CohortWay *way = stay->way;
    const Move *move = way->variant->move;
    const bool leaves = way_leaves_track(way);
    const double sure_busy = stay->visit->variant_count == 1 ? busy : 0;
    if (stay->visit->cohort->track_name >= 0)
        occupy(sums, stay->visit->cohort->track_name,
               !leaves         ? busy
               : stay->cleared ? busy * stay->cleared[0]
                               : 0,
               false);
    if (leaves && way->track_name >= 0)
        occupy(sums, way->track_name, sure_busy * target_share(sums->spec, stay), false);
    const bool exact = sure_busy == busy && !stay->visit->cohort->uncertain && stay->cleared &&
                       range_is_point(stay->duration);
    for (int i = 0; move && way->route && i + 1 < way->route->count; i++) {
        const double share = move->light ? 1 : stay->cleared ? stay->cleared[i + 1] : 0;
        occupy(sums, sums->spec->layout.pieces[way->route->pieces[i]].element, sure_busy * share, exact);
    }
}

static void book_transfers(LoadSums *sums, const Stay *stay, double rate)
{
    const Variant *variant = stay->way->variant;
    const bool sure = !stay->visit->cohort->uncertain && stay->visit->variant_count == 1;
    for (int i = 0; i < variant->transfer_count; i++) {
        const Transfer *transfer = &variant->transfers[i];
        if (transfer->kind == TRANSFER_GAIN || transfer->kind == TRANSFER_DROP)
            continue;
        const int bunker = reference_known(sums->spec, &transfer->bunker, stay->scope.attributes);
        if (bunker < 0)
            continue;
        const bool known = range_is_point(stay->amounts[i]) &&
                           (sure || (transfer->kind == TRANSFER_DEAL && !stay->visit->cohort->uncertain));
        ElementLoad *load = &sums->loads.elements[bunker];
        *(transfer->kind == TRANSFER_TAKE ? &load->outflow : &load->inflow) +=
            known ? rate * stay->amounts[i].low : NAN;
    }
}

static void note_stay(void *context, const Stay *stay, const Cohort *job)
{
    LoadSums *sums = context;
    const int operation = stay->visit->operation->index;
    const double rate = job->uncertain ? 0 : job->rate * stay->way->share, busy = rate * stay->duration.low;
    /* Where the rate is not known, or is 0, the cohorts count by their draws. */
    const double weight = rate + 1e-30 * job->samples * stay->way->share;
    sums->loads.operations[operation].duration +=
        range_is_point(stay->duration) ? weight * stay->duration.low : NAN;
    sums->timed[operation] += weight;
    for (const HeldElement *held = job->holdings; held < job->holdings + job->holding_count; held++)
        occupy(sums, held->element, busy * held->amount, false);
    book_needs(sums, stay, rate);
    book_tracks(sums, stay, busy);
    book_transfers(sums, stay, rate);
}

static void note_abandoned(void *context, int operation)
{
    ((LoadSums *)context)->abandoned[operation] = true;
}

/* Trains that are formed when the wagons are there come as fast as the wagons do. Gives how many more of
 * them, beyond `formed`, the bunker's inflow so far calls for; NaN if that is not known, or others take from
 * it too. */
static double more_to_form(const LoadSums *sums, const TrainForming *forming, int row, double formed)
{
    if (forming->bunker[row] < 0 || !(forming->amount[row] > 0))
        return NAN;
    const ElementLoad *load = &sums->loads.elements[forming->bunker[row]];
    const double amount = forming->amount[row];
    return fabs(load->outflow - formed * amount) <= 1e-3 * load->outflow ? load->inflow / amount - formed
                                                                         : NAN;
}

/* One row's trains may feed another's bunker, so this goes round until all is taken. */
static void follow_forming(LoadSums *sums, Journeys *journeys, Arena *scratch)
{
    const ModelSpec *spec = sums->spec;
    const TrainForming forming = forming_find(scratch, sums->design);
    double *formed = ARENA_NEW(scratch, double, spec->arrival_count);
    for (int round = 1, added = 1; added; round++) {
        added = 0;
        for (int i = 0; i < spec->arrival_count; i++) {
            if (!formula_given(&spec->arrivals[i].when) || isnan(formed[i]))
                continue;
            const double more = more_to_form(sums, &forming, i, formed[i]);
            if (more <= 1e-3 * formed[i])
                continue;
            const double rate = round < ROUNDS_OF_FORMING ? more : NAN;
            journeys_add(journeys, i, rate);
            formed[i] += rate;
            added++;
        }
        journeys_follow(journeys);
    }
    /* The remaining rows use up a bunker's initial level, or take from no bunker. Their rate is not known. */
    for (int i = 0; i < spec->arrival_count; i++) {
        if (formula_given(&spec->arrivals[i].when) && formed[i] == 0)
            journeys_add(journeys, i, NAN);
    }
    journeys_follow(journeys);
}

/* Rates are over the horizon, but the work of a timetable that ends falls on the days that it covers. */
static double concentration(const Design *design)
{
    const Clock *clock = &design->spec.clock;
    const Tick begin = clock_span(clock, design->warmup), end = begin + clock_span(clock, design->horizon);
    const double days = traffic_timetable_span(&design->spec, begin, end).days;
    return days > 0 ? fmax(1, design->horizon / (days * clock_day(clock))) : 1;
}

static void follow_rows(LoadSums *sums, Arena *scratch)
{
    const ModelSpec *spec = sums->spec;
    Journeys *journeys =
        journeys_new(sums->design, EFFORT, (JourneyObserver){note_reach, note_stay, note_abandoned, sums});
    const double factor = concentration(sums->design);
    for (int i = 0; i < spec->arrival_count; i++) {
        if (!formula_given(&spec->arrivals[i].when) && spec->arrivals[i].count > 0)
            journeys_add(journeys, i, factor * arrival_rate(sums->design, &spec->arrivals[i]));
    }
    journeys_follow(journeys);
    follow_forming(sums, journeys, scratch);
    journeys_free(journeys);
}

/* How often a job goes round an endless loop depends on its waits, so the tables do not give that load. */
static void forget_endless_loops(LoadSums *sums)
{
    const Operations *operations = &sums->spec->operations;
    graph_mark_onward(operations, EDGES_ALL, sums->abandoned);
    for (const Operation *o = operations->items; o < operations->items + operations->count; o++) {
        for (const Variant *v = o->variants; sums->abandoned[o->index] && v < o->variants + o->variant_count;
             v++) {
            for (const Need *need = v->needs; need < v->needs + v->need_count; need++)
                occupy(sums, need->element, NAN, false);
            for (const Transfer *t = v->transfers; t < v->transfers + v->transfer_count; t++) {
                if (t->bunker.element >= 0)
                    sums->loads.elements[t->bunker.element].inflow =
                        sums->loads.elements[t->bunker.element].outflow = NAN;
            }
        }
    }
}

/* Outages count as independent of one another. */
static void find_availability(LoadSums *sums)
{
    const ModelSpec *spec = sums->spec;
    const Element *elements = spec->elements.items;
    ElementLoad *loads = sums->loads.elements;
    for (int i = 0; i < spec->elements.count; i++)
        loads[i].availability = hours_share(&elements[i].hours);
    for (const Outage *outage = spec->outages; outage < spec->outages + spec->outage_count; outage++) {
        const double share = outage_share(outage, sums->design);
        for (int c = 0; share > 0 && c < outage->closure_count; c++) {
            EACH_INDEX (part, elements[outage->closures[c].element].parts)
                loads[*part].availability *= 1 - share;
        }
    }
}

/* A group's work is its own and its parts'. How its own falls on the parts is not known. */
static void add_up_groups(LoadSums *sums, Arena *scratch)
{
    const Elements *elements = &sums->spec->elements;
    ElementLoad *loads = sums->loads.elements;
    int *sharers = ARENA_NEW(scratch, int, elements->count);
    for (int i = 0; i < elements->count; i++) {
        EACH_INDEX (group, elements->items[i].groups)
            sharers[i] += loads[*group].busy != 0 || loads[*group].at_least;
    }
    for (int i = 0; i < elements->count; i++) {
        if (elements->items[i].kind != ELEMENT_GROUP)
            continue;
        const int own = loads[i].busy != 0 || loads[i].at_least;
        double serving = 0;
        EACH_INDEX (part, elements->items[i].parts) {
            loads[i].busy += loads[*part].busy;
            loads[i].at_least |= loads[*part].at_least || sharers[*part] > own;
            serving += loads[*part].availability * elements->items[*part].member_count;
        }
        loads[i].availability = serving > 0 ? serving / elements->items[i].member_count : 0;
    }
    for (int i = 0; i < elements->count; i++)
        loads[i].at_least |= sharers[i] > 0;
}

static void finish_element(const Element *element, ElementLoad *load, bool endless, bool spread)
{
    if (element->kind != ELEMENT_BUNKER)
        load->inflow = load->outflow = NAN;
    const bool occupiable = element->kind == ELEMENT_BOOLEAN || element->kind == ELEMENT_GROUP;
    if (!occupiable)
        load->availability = NAN;
    /* What is held, or lies on a route, may have been counted round an endless loop. */
    const bool suspect = endless && (load->at_least || element->piece >= 0);
    if (!occupiable || suspect || (load->at_least && load->busy == 0))
        load->busy = NAN;
    load->load = load->busy > 0 ? load->busy / (element->member_count * load->availability) : load->busy;
    /* Trains prefer the first tracks, so an even spread cannot prove that a piece is overloaded. */
    if (spread && element->piece >= 0 && load->load >= 1)
        load->busy = load->load = NAN;
}

Loads loads_expect(Arena *arena, const Design *design)
{
    const ModelSpec *spec = &design->spec;
    const int count = spec->operations.count;
    Arena *scratch = arena_new();
    const Loads loads = {ARENA_NEW(arena, OperationLoad, count),
                         ARENA_NEW(arena, ElementLoad, spec->elements.count)};
    LoadSums sums = {design,
                     spec,
                     loads,
                     ARENA_NEW(scratch, double, count),
                     ARENA_NEW(scratch, bool, count),
                     ARENA_NEW(scratch, bool, count),
                     false};
    follow_rows(&sums, scratch);
    forget_endless_loops(&sums);
    find_availability(&sums);
    add_up_groups(&sums, scratch);
    bool endless = false;
    for (int i = 0; i < count; i++) {
        endless = endless || sums.abandoned[i];
        loads.operations[i].rate = sums.uncertain[i] || sums.abandoned[i] ? NAN : loads.operations[i].rate;
        loads.operations[i].duration = sums.timed[i] > 0 ? loads.operations[i].duration / sums.timed[i] : NAN;
    }
    for (int i = 0; i < spec->elements.count; i++)
        finish_element(&spec->elements.items[i], &loads.elements[i], endless, sums.spread);
    arena_free(scratch);
    return loads;
}
