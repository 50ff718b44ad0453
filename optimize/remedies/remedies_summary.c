/* Puts what the trials have shown into tables and sentences. The terminal and the report both print these
 * sentences, so each verdict is worded once. */
#include "optimize/remedies/remedies_state.h"

#include "optimize/experiment/explanation.h"
#include "optimize/study/summary.h"

static const double GUARD_ERRORS = 2;

/* Two or three differences can agree by chance, however wide their interval is drawn. */
enum { LEAST_LISTED_REPLICATIONS = 4 };

static const char *unit_of(const Remedies *remedies)
{
    return remedies->in_money ? UNIT_MONEY : remedies->evidence.design->model->time_unit;
}

static bool is_shown_to_help(const Remedies *remedies, const Change *change)
{
    const Estimate saving = remedies_saving(remedies, change);
    return saving.mean > fmax(saving.half_width, remedies_least_saving(remedies)) && saving.count > 1 &&
           (saving.count >= MIN(LEAST_LISTED_REPLICATIONS, remedies->base->count) || saving.half_width == 0);
}

/* A table holds the changes that are shown to help. One that is not sure stays only if it leads them all, and
 * has had as many replications. */
static GPtrArray *table_of(const Remedies *remedies, const GPtrArray *ranking)
{
    GPtrArray *table = g_ptr_array_new();
    guint first = 0;
    while (first < ranking->len && !is_shown_to_help(remedies, ranking->pdata[first]))
        first++;
    for (guint rank = 0; first < ranking->len && rank < ranking->len; rank++) {
        Change *change = ranking->pdata[rank];
        if (rank < first ? change->candidate->count >= ((Change *)ranking->pdata[first])->candidate->count
                         : is_shown_to_help(remedies, change))
            g_ptr_array_add(table, change);
    }
    return table;
}

static json_t *json_of_change(const Remedies *remedies, const Change *change)
{
    const Archive *archive = remedies->archive;
    const Estimate saving = remedies_saving(remedies, change);
    const double total = archive_moments(archive, remedies->base, remedies->measure, saving.count).mean;
    const double price = archive_difference(archive, remedies->base, change->candidate, remedies->price).mean;
    g_autofree char *text = explain_estimate(saving.mean, saving.half_width, NULL);
    json_t *row = json_pack("{s:s, s:s}", "change", change->words, "saving_text", text);
    summary_put(row, "saving", saving.mean);
    summary_put(row, "half_width", saving.half_width);
    json_object_set_new(row, "unit", json_string(unit_of(remedies)));
    summary_put(row, "share", total > 0 ? saving.mean / total : NAN);
    summary_put(row, "price", change->priced ? price : NAN);
    summary_put(row, "replications", saving.count);
    if (change->parameter < 0)
        return row;
    const Parameter *parameter = &remedies->evidence.design->model->parameters[change->parameter];
    json_object_set_new(row, "set",
                        json_pack("{s:o}", parameter->name, summary_parameter(parameter, change->value)));
    return row;
}

static json_t *json_of_table(const Remedies *remedies, const GPtrArray *table)
{
    json_t *rows = json_array();
    for (guint i = 0; i < MIN(table->len, (guint)remedies->shown); i++)
        json_array_append_new(rows, json_of_change(remedies, table->pdata[i]));
    return rows;
}

static char *saving_phrase(const Remedies *remedies, const Change *change)
{
    const Estimate saving = remedies_saving(remedies, change);
    g_autofree char *amount = explain_estimate(saving.mean, saving.half_width, unit_of(remedies));
    return g_strconcat(amount, remedies->in_money ? "" : " of delay", NULL);
}

static void append_leader(GString *text, const Remedies *remedies, const GPtrArray *table)
{
    enum { MOST_NAMED = 3 };
    const Change *leader = table->pdata[0];
    g_autofree char *saving = saving_phrase(remedies, leader);
    g_string_append_printf(text, "What would help most: %s. It saves %s%s.", leader->words, saving,
                           !remedies->has_prices ? ""
                           : leader->priced      ? ", net of its price"
                                                 : ", before its price");
    int tied = 0;
    for (guint i = 1; i < table->len && tied < MOST_NAMED; i++) {
        const Change *rival = table->pdata[i];
        if (remedies_are_tied(remedies, leader, rival))
            g_string_append_printf(
                text, "%s%s", tied++ ? ", or from " : " The trials cannot tell it apart from ", rival->words);
    }
    g_string_append(text, tied ? "." : "");
}

static void append_nothing_helps(GString *text, const Remedies *remedies, const GPtrArray *ranking)
{
    if (!remedies->tried) {
        g_string_append(text,
                        "There is no change to try: no parameter has a range or choices, and no element "
                        "that could be changed causes delay.");
        return;
    }
    g_string_append_printf(text, "No single change is shown to %s; %d %s tried.",
                           remedies->in_money ? "save money" : "lower the delay", remedies->tried,
                           remedies->tried == 1 ? "was" : "were");
    const Change *nearest = ranking->len ? ranking->pdata[0] : NULL;
    if (!nearest || !(remedies_saving(remedies, nearest).mean > remedies_least_saving(remedies)))
        return;
    g_autofree char *saving = saving_phrase(remedies, nearest);
    g_string_append_printf(text, " The nearest is %s. It saves %s, which may be chance.", nearest->words,
                           saving);
}

/* The best of the changes that seem to save, but only because there is less traffic; or NULL. */
static const Change *best_rejected(const Remedies *remedies)
{
    const Change *best = NULL;
    for (const Change *change = remedies->changes.items; change < remedies->changes.items + remedies->tried;
         change++)
        if (remedies_is_sound(remedies, change) &&
            remedies_saving(remedies, change).mean >
                (best ? remedies_saving(remedies, best).mean : remedies_least_saving(remedies)) &&
            traffic_guard_rejects(remedies->guard, remedies->base, change, GUARD_ERRORS))
            best = change;
    return best;
}

static json_t *notes_of(const Remedies *remedies)
{
    json_t *notes = json_array();
    const Change *rejected = best_rejected(remedies);
    if (rejected)
        summary_say(notes, "Changes that handle less traffic, such as %s, are left out.", rejected->words);
    if (!remedies->complete)
        summary_say(notes, "The trials were interrupted, so a better change may have been missed.");
    else if (remedies->base->failed)
        summary_say(notes, "The trials ended early, because a further replication of the model failed.");
    if (remedies->tried < remedies->changes.count)
        summary_say(notes,
                    "Only the %d most promising of %d changes were tried. More --replications allow more.",
                    remedies->tried, remedies->changes.count);
    if (remedies->tried && (remedies->evidence.drifting || remedies->base->deadlocked))
        summary_say(notes, "The savings depend on the horizon, because %s.",
                    remedies->base->deadlocked ? "the model deadlocks" : "something keeps growing");
    return notes;
}

json_t *remedies_summary(const Remedies *remedies)
{
    g_autoptr(GPtrArray) ranking = remedies_ranking(remedies, true, GUARD_ERRORS);
    g_autoptr(GPtrArray) unpriced_ranking = remedies_ranking(remedies, false, GUARD_ERRORS);
    g_autoptr(GPtrArray) table = table_of(remedies, ranking);
    g_autoptr(GPtrArray) unpriced = table_of(remedies, unpriced_ranking);
    g_autoptr(GString) verdict = g_string_new(NULL);
    if (!table->len && unpriced->len) {
        g_string_append(verdict, "No change that has a price in the model is shown to save money. ");
        g_ptr_array_extend(table, unpriced, NULL, NULL);
        g_ptr_array_set_size(unpriced, 0);
    }
    if (table->len)
        append_leader(verdict, remedies, table);
    else
        append_nothing_helps(verdict, remedies, ranking);
    return json_pack("{s:s, s:o, s:o, s:o}", "remedies_verdict", verdict->str, "remedies",
                     json_of_table(remedies, table), "unpriced_remedies", json_of_table(remedies, unpriced),
                     "remedies_notes", notes_of(remedies));
}
