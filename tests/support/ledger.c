#include "tests/support/ledger.h"

#include <string.h>

enum { MOST_FOLLOWED = 300, MOST_BLAMED = 128 };

typedef struct {
    double length;
    double since; /* it has blamed these */
    int blamed_count, blamed[MOST_BLAMED];
    bool gone;
    int flow;
    bool working;
    int piece; /* where it was last heard of */
} Account;

#define REQUIRE(ledger, condition, ...)                                                                      \
    do {                                                                                                     \
        if (!(condition) && !(ledger)->fault) {                                                              \
            g_autofree char *what = g_strdup_printf(__VA_ARGS__);                                            \
            (ledger)->fault = g_strdup_printf("at %.10g: %s", (ledger)->now, what);                          \
        }                                                                                                    \
    } while (0)

Ledger *ledger_new(const Design *design)
{
    const Elements *elements = &design->spec.elements;
    Ledger *ledger = g_new0(Ledger, 1);
    ledger->design = design;
    ledger->entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    ledger->jobs = g_ptr_array_new_with_free_func(g_free);
    ledger->holders = g_new0(GArray *, (size_t)elements->member_count);
    for (int i = 0; i < elements->member_count; i++)
        ledger->holders[i] = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    ledger->out = g_new0(bool, (size_t)elements->member_count);
    ledger->delays = g_new0(double, (size_t)elements->count);
    ledger->waiting = g_ptr_array_new();
    ledger->knock_on = g_new0(double, (size_t)design->spec.flow_count *(size_t)design->spec.flow_count);
    ledger->out_of_service = g_new0(double, (size_t)elements->count);
    ledger->unsure = design->interests.circle_count > 0;
    return ledger;
}

void ledger_free(Ledger *ledger)
{
    if (!ledger)
        return;
    for (int i = 0; i < ledger->design->spec.elements.member_count; i++)
        g_array_unref(ledger->holders[i]);
    g_array_unref(ledger->entries);
    g_ptr_array_unref(ledger->jobs);
    g_free((void *)ledger->holders);
    g_free(ledger->out);
    g_ptr_array_unref(ledger->waiting);
    g_free(ledger->knock_on);
    g_free(ledger->out_of_service);
    g_free(ledger->delays);
    g_free(ledger->fault);
    g_free(ledger);
}

static Account *account_of(Ledger *ledger, uint64_t job)
{
    while (ledger->jobs->len <= job)
        g_ptr_array_add(ledger->jobs, g_new0(Account, 1));
    return ledger->jobs->pdata[job];
}

static void settle_blame(Ledger *ledger, Account *account)
{
    const double time = fmax(0, ledger->now - fmax(account->since, ledger->design->warmup));
    for (int i = 0; i < account->blamed_count; i++)
        ledger->delays[account->blamed[i]] += time / account->blamed_count;
    if (account->blamed_count)
        g_ptr_array_remove_fast(ledger->waiting, account);
    account->blamed_count = 0;
    account->since = ledger->now;
}

static void note_blame(Ledger *ledger, Account *account, const TraceEvent *trace)
{
    REQUIRE(ledger, trace->count > 0 && trace->count <= MOST_BLAMED, "a job blames %d elements",
            trace->count);
    settle_blame(ledger, account);
    g_ptr_array_add(ledger->waiting, account);
    ledger->unsure |= account->working || trace->other;
    account->blamed_count = MIN(trace->count, MOST_BLAMED);
    for (int i = 0; i < account->blamed_count; i++)
        account->blamed[i] = trace->items[i];
}

static const Element *element_at(const Ledger *ledger, int element)
{
    return &ledger->design->spec.elements.items[element];
}

static bool is_shared(const Ledger *ledger, const Element *element)
{
    return element->piece >= 0 && ledger->design->spec.layout.pieces[element->piece].shared;
}

/* A part that is split off has just appeared, and has not reached an operation yet. */
static bool is_new_part(const Ledger *ledger, const TraceEvent *trace)
{
    const Entry *last = &g_array_index(ledger->entries, Entry, ledger->entries->len - 1);
    return last->kind == TRACE_ARRIVE && trace->job == ledger->jobs->len - 1;
}

static void occupy(Ledger *ledger, const TraceEvent *trace)
{
    const Element *element = element_at(ledger, trace->element);
    GArray *holders = ledger->holders[trace->member];
    const bool passed_on = ledger->vacated == trace->member + 1;
    REQUIRE(ledger,
            !holders->len || is_shared(ledger, element) ||
                (element->piece >= 0 && (passed_on || is_new_part(ledger, trace))),
            "\"%s\" is held twice", element->name);
    g_array_append_val(holders, trace->job);
}

/* A `for` that has outlasted its operation ends with no job. On a shared track, that is the place of a train
 * that has moved on. */
static void vacate(Ledger *ledger, const TraceEvent *trace)
{
    GArray *holders = ledger->holders[trace->member];
    guint at = 0;
    const int piece = element_at(ledger, trace->element)->piece;
    while (!trace->job && at + 1 < holders->len &&
           account_of(ledger, g_array_index(holders, uint64_t, at))->piece == piece)
        at++;
    while (at < holders->len && trace->job && g_array_index(holders, uint64_t, at) &&
           g_array_index(holders, uint64_t, at) != trace->job)
        at++;
    REQUIRE(ledger, at < holders->len, "\"%s\" is vacated by a job that does not hold it",
            element_at(ledger, trace->element)->name);
    if (at < holders->len)
        g_array_remove_index(holders, at);
}

static void check_room(Ledger *ledger, const Piece *track)
{
    const GArray *holders = ledger->holders[element_at(ledger, track->element)->first_member];
    double taken = 0;
    for (guint i = 0; i < holders->len; i++) {
        const double length = account_of(ledger, g_array_index(holders, uint64_t, i))->length;
        taken += length > 0 ? length : track->has_length ? track->usable_length : 0;
    }
    REQUIRE(ledger, taken <= track->usable_length + 1e-6, "%g m stand on \"%s\"", taken, track->name);
}

static void check_passed_pieces(Ledger *ledger, const TraceEvent *trace)
{
    for (int i = 0; i + 1 < trace->route_count; i++) {
        const Element *element =
            element_at(ledger, ledger->design->spec.layout.pieces[trace->route[i]].element);
        const GArray *holders = ledger->holders[element->first_member];
        REQUIRE(ledger, holders->len == 1 && g_array_index(holders, uint64_t, 0) == trace->job,
                "a route passes \"%s\" without having it to itself", element->name);
    }
}

static void check_start(Ledger *ledger, const TraceEvent *start)
{
    const ModelSpec *spec = &ledger->design->spec;
    REQUIRE(ledger, start->time >= start->ready, "a job starts before it is ready");
    for (int i = 0; i < start->count; i++) {
        const Element *element = element_at(ledger, elements_owner_of(&spec->elements, start->items[i]));
        REQUIRE(ledger, !ledger->out[start->items[i]], "\"%s\" is taken out of service", element->name);
        EACH_INDEX (other, element->with)
            REQUIRE(ledger, !ledger->out[element_at(ledger, *other)->first_member],
                    "\"%s\" is taken while its parallel element is out of service", element->name);
    }
    if (start->light)
        check_passed_pieces(ledger, start);
    else if (start->route_count && spec->layout.pieces[start->piece].kind == PIECE_TRACK &&
             !spec->layout.signalled)
        check_room(ledger, &spec->layout.pieces[start->piece]);
}

static void check_block(Ledger *ledger, const TraceEvent *block)
{
    const Piece *pieces = ledger->design->spec.layout.pieces,
                *last = &pieces[block->route[block->route_count - 1]];
    account_of(ledger, block->job)->length = block->attributes[ledger->design->spec.length];
    check_passed_pieces(ledger, block);
    if (last->shared && ledger->holders[last->member]->len > 1)
        check_room(ledger, last);
}

/* The events cannot tell who was in the way of a train that gathers speed again. */
static void note_loss(Ledger *ledger, const TraceEvent *loss)
{
    REQUIRE(ledger, loss->count > 0 && loss->value > 0, "a loss of %g has %d causes", loss->value,
            loss->count);
    ledger->unsure = true;
    /* When the warm-up ends, the trains that wait for a block first book what they have lost in it. */
    const bool measured = loss->time > ledger->design->warmup + (loss->continues ? 1e-9 : -1e-9);
    for (int i = 0; measured && i < loss->count; i++)
        ledger->delays[loss->items[i]] += loss->value / loss->count;
}

static void note_job(Ledger *ledger, const TraceEvent *trace)
{
    Account *account = account_of(ledger, trace->job);
    REQUIRE(ledger, !account->gone, "a job that has left is heard of again");
    account->gone = trace->kind == TRACE_LEAVE;
    account->flow = trace->flow;
    account->piece = account->gone ? -1 : trace->piece;
    account->working = trace->kind == TRACE_START || (account->working && trace->kind != TRACE_END);
    account->length = trace->attributes[ledger->design->spec.length];
    if (trace->kind == TRACE_OCCUPY)
        return;
    if (trace->kind == TRACE_BLAME)
        note_blame(ledger, account, trace);
    else
        settle_blame(ledger, account);
    if (trace->kind == TRACE_START)
        check_start(ledger, trace);
    const Entry entry = {trace->kind,      trace->time,  trace->label,
                         trace->operation, trace->piece, trace->value};
    g_array_append_val(ledger->entries, entry);
}

/* Shares some delay among the occupants of a name and its members that are out of service. With no delay, it
 * only counts them. */
static int share_among(Ledger *ledger, int name, int flow, double each)
{
    int count = 0;
    EACH_INDEX (part, element_at(ledger, name)->parts) {
        const Element *element = element_at(ledger, *part);
        for (int member = element->first_member; member < element->first_member + element->member_count;
             member++) {
            const GArray *holders = ledger->holders[member];
            count += ledger->out[member] ? 1 : (int)holders->len;
            ledger->out_of_service[name] += ledger->out[member] ? each : 0;
            for (guint i = 0; !ledger->out[member] && i < holders->len; i++)
                ledger->knock_on[flow * ledger->design->spec.flow_count +
                                 account_of(ledger, g_array_index(holders, uint64_t, i))->flow] += each;
        }
    }
    return count;
}

static void pass_time(Ledger *ledger, double until)
{
    const double time = until - fmax(ledger->now, ledger->design->warmup);
    ledger->unsure |= ledger->waiting->len > MOST_FOLLOWED;
    for (guint i = 0; time > 0 && !ledger->unsure && i < ledger->waiting->len; i++) {
        const Account *account = ledger->waiting->pdata[i];
        for (int b = 0; b < account->blamed_count; b++) {
            const int count = share_among(ledger, account->blamed[b], account->flow, 0);
            if (count)
                share_among(ledger, account->blamed[b], account->flow, time / account->blamed_count / count);
        }
    }
    ledger->now = until;
}

void ledger_observe(void *context, const TraceEvent *trace)
{
    Ledger *ledger = context;
    REQUIRE(ledger, trace->time >= ledger->now, "time runs back");
    pass_time(ledger, trace->time);
    if (trace->kind == TRACE_OCCUPY)
        occupy(ledger, trace);
    if (trace->kind == TRACE_VACATE)
        vacate(ledger, trace);
    if (trace->kind == TRACE_OUTAGE && trace->member >= 0)
        ledger->out[trace->member] = trace->value > 0;
    if (trace->kind == TRACE_LEVEL)
        REQUIRE(ledger, trace->value >= 0 && trace->value <= element_at(ledger, trace->element)->capacity,
                "\"%s\" holds %g", element_at(ledger, trace->element)->name, trace->value);
    if (trace->kind == TRACE_BLOCK)
        check_block(ledger, trace);
    if (trace->kind == TRACE_LOSS)
        note_loss(ledger, trace);
    if (trace->kind <= TRACE_LEAVE && trace->job && !trace->continues)
        note_job(ledger, trace);
    ledger->vacated = trace->kind == TRACE_VACATE ? trace->member + 1 : 0;
}

static void check_total(Ledger *ledger, const Outcome *outcome, FigureScope scope, Metric part, Metric whole)
{
    const double total = outcome_value(outcome, figure_of(SCOPE_MODEL, 0, 0, whole));
    double sum = 0;
    for (const Reading *it = outcome->readings; it < outcome->readings + outcome->count; it++) {
        const FigureParts parts = figure_parts(it->figure);
        sum += parts.scope == scope && parts.metric == part ? it->value : 0;
    }
    const FigureWords words = figure_words(ledger->design->model, figure_of(scope, 0, 0, part));
    REQUIRE(ledger, fabs(sum - total) <= 1e-6 * (1 + total), "%s by %s adds up to %.10g, not %.10g",
            words.metric, words.scope, sum, total);
}

static void check_ranges(Ledger *ledger, const Outcome *outcome)
{
    for (const Reading *it = outcome->readings; it < outcome->readings + outcome->count; it++) {
        const FigureWords words = figure_words(ledger->design->model, it->figure);
        const double most = figure_quantity(it->figure) == QUANTITY_SHARE ? 1 + 1e-9 : 1e300;
        REQUIRE(ledger, it->value > -1e-6 && it->value < most, "%s.%s.%s is %g", words.scope, words.name,
                words.metric, it->value);
        REQUIRE(ledger, it == outcome->readings || it[-1].figure < it->figure, "%s.%s.%s is out of order",
                words.scope, words.name, words.metric);
    }
}

static void check_figure(Ledger *ledger, const Outcome *outcome, Figure figure, double expected)
{
    const double value = outcome_value(outcome, figure);
    const FigureWords words = figure_words(ledger->design->model, figure);
    REQUIRE(ledger, fabs(value - expected) <= 1e-6 * (1 + expected),
            "%s.%s.%s.%s is %.10g, by the events %.10g", words.scope, words.name, words.detail, words.metric,
            value, expected);
}

static void check_knock_on(Ledger *ledger, const Outcome *outcome)
{
    const ModelSpec *spec = &ledger->design->spec;
    for (int pair = 0; pair < spec->flow_count * spec->flow_count; pair++)
        check_figure(
            ledger, outcome,
            figure_of(SCOPE_KNOCK_ON, pair / spec->flow_count, pair % spec->flow_count, METRIC_DELAY),
            ledger->knock_on[pair]);
    for (int i = 0; i < spec->elements.count; i++)
        if (element_at(ledger, i)->member_count)
            check_figure(ledger, outcome, figure_of(SCOPE_ELEMENT, i, 0, METRIC_DELAY_OUT_OF_SERVICE),
                         ledger->out_of_service[i]);
}

void ledger_close(Ledger *ledger, const Outcome *outcome)
{
    pass_time(ledger, ledger->design->warmup + ledger->design->horizon);
    /* The books are for the whole period. */
    const bool whole = !ledger->design->spec.measured_hours.count;
    if (whole && !ledger->unsure)
        check_knock_on(ledger, outcome);
    for (guint i = 0; i < ledger->jobs->len; i++)
        settle_blame(ledger, ledger->jobs->pdata[i]);
    for (int i = 0; whole && i < ledger->design->spec.elements.count; i++) {
        const double delay = outcome_value(outcome, figure_of(SCOPE_ELEMENT, i, 0, METRIC_DELAY));
        REQUIRE(ledger, fabs(delay - ledger->delays[i]) <= 1e-6 * (1 + delay),
                "\"%s\" is charged %.10g, but the happenings blame it for %.10g", element_at(ledger, i)->name,
                delay, ledger->delays[i]);
    }
    check_total(ledger, outcome, SCOPE_OPERATION, METRIC_DELAY, METRIC_DELAY);
    check_total(ledger, outcome, SCOPE_CAUSE, METRIC_DELAY, METRIC_DELAY);
    check_total(ledger, outcome, SCOPE_ELEMENT, METRIC_ROOT_DELAY, METRIC_DELAY);
    check_total(ledger, outcome, SCOPE_ELEMENT, METRIC_ROOT_DELAY_COST, METRIC_DELAY_COST);
    check_total(ledger, outcome, SCOPE_ELEMENT, METRIC_LATE_COST, METRIC_LATE_COST);
    check_total(ledger, outcome, SCOPE_ELEMENT, METRIC_TIMEOUT_COST, METRIC_TIMEOUT_COST);
    if (ledger->design->spec.flow_count > 1)
        check_total(ledger, outcome, SCOPE_STAGE, METRIC_DELAY, METRIC_DELAY);
    check_ranges(ledger, outcome);
}
