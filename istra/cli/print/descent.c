/* The screen of `optimize`: the steps, the answer, and what one step either way would do. */
#include "istra/cli/command_study.h"

#include <math.h>
#include <string.h>

enum { SHOWN_STEPS = 8, SHOWN_CHANGES = 4, SHOWN_OFFERS = 6 };

/* If a step changes many parameters, only the first few are shown. */
static char *brief_change(const char *change)
{
    g_auto(GStrv) parts = g_strsplit(change, ", ", -1);
    const guint count = g_strv_length(parts);
    if (count <= SHOWN_CHANGES + 1)
        return g_strdup(change);
    GString *text = g_string_new("");
    for (int i = 0; i < SHOWN_CHANGES; i++)
        g_string_append_printf(text, "%s, ", parts[i]);
    g_string_append_printf(text, "and %u more", count - SHOWN_CHANGES);
    return g_string_free(text, false);
}

static void print_steps(const json_t *steps)
{
    const size_t count = json_array_size(steps);
    for (size_t i = 0; i < count; i++) {
        if (i == SHOWN_STEPS && count > SHOWN_STEPS + 1) {
            printf("   ... and %zu more steps, which --format json lists.\n", count - i);
            break;
        }
        const json_t *step = json_array_get(steps, i);
        g_autofree char *change = brief_change(summary_text(step, "change"));
        print_paragraph(3, "%zu. %s, because %s.", i + 1, change, summary_text(step, "because"));
    }
}

static void step_cell(Grid *grid, const json_t *step, const char *unit, bool listed)
{
    const char *verdict = summary_text(step, "verdict");
    const double difference = summary_value(step, "difference");
    const bool remarked = !g_strv_contains((const char *[]){"worse", "unclear", "same", NULL}, verdict);
    g_autofree char *phrase = summary_phrase(step, "difference", g_str_equal(unit, "share") ? unit : NULL);
    if (isnan(difference) || g_str_equal(verdict, "deadlocks"))
        grid_text(grid, "%s", "");
    else
        grid_text(grid, "%s%s", difference > 0 && !g_str_has_prefix(phrase, "0 ") ? "+" : "", phrase);
    const bool lone = summary_value(step, "replications") == 1 && isnan(summary_value(step, "half_width"));
    const char *remark = remarked ? verdict : lone ? "tried once" : "";
    g_autofree char *choice = listed && !json_is_null(step) ? summary_setting(step, "value") : NULL;
    grid_text(grid, "%s%s%s%s", choice ? "with " : "", choice ? choice : "", choice && *remark ? ": " : "",
              remark);
}

static void print_parameters(const json_t *summary)
{
    const json_t *rows = json_object_get(summary, "sensitivity");
    const json_t *start = json_object_get(json_object_get(summary, "start"), "parameters");
    bool some_listed = false;
    Grid *grid = grid_new("Parameter|>start|>best||>one step down||>one step up|");
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        const json_t *down = json_object_get(row, "down"), *up = json_object_get(row, "up");
        grid_text(grid, "%s", summary_text(row, "name"));
        g_autofree char *before = summary_setting(start, summary_text(row, "name"));
        g_autofree char *best = summary_setting(row, "value");
        const bool listed = json_object_get(row, "choices");
        grid_text(grid, "%s", before);
        grid_text(grid, "%s", best);
        grid_text(grid, "%s", listed ? "" : json_is_null(down) ? "min" : json_is_null(up) ? "max" : "");
        step_cell(grid, down, summary_text(summary, "unit"), listed);
        step_cell(grid, up, summary_text(summary, "unit"), listed);
        some_listed |= listed;
    }
    grid_print(grid);
    print_paragraph(0, "A step's figure is what it would add to the %s, with its 95%% interval.%s",
                    summary_text(summary, "figure"),
                    some_listed ? " For a parameter with choices, the step up is the next best choice." : "");
}

static char *difference_from(const json_t *best, json_t *other)
{
    GString *text = g_string_new("");
    int count = 0;
    for (void *at = json_object_iter(other); at; at = json_object_iter_next(other, at)) {
        const char *name = json_object_iter_key(at);
        g_autofree char *value = summary_setting(other, name);
        if (!json_equal(json_object_get(other, name), json_object_get(best, name)) && count++ < 2)
            g_string_append_printf(text, "%s%s %s", text->len ? ", " : "", name, value);
    }
    if (count > 2)
        g_string_append_printf(text, " and %d more", count - 2);
    return g_string_free(count ? text : g_string_assign(text, "(the best)"), false);
}

/* Those nearest in price to the best, but for the cheap ones whose delay alone costs far more. */
static void print_pareto(const json_t *summary)
{
    const json_t *offers = json_object_get(summary, "pareto");
    const size_t count = json_array_size(offers);
    const double total = fabs(summary_value(summary, "price")) + summary_value(summary, "delay_cost");
    size_t first = 0;
    while (first < count && summary_value(json_array_get(offers, first), "delay_cost") > 2 * total)
        first++;
    while (first + SHOWN_OFFERS < count && summary_value(json_array_get(offers, first + SHOWN_OFFERS / 2),
                                                         "price") < summary_value(summary, "price"))
        first++;
    Grid *grid = grid_new(">Price|>delay cost|least delay for the money, of the designs tried");
    for (size_t i = first; count > first + 1 && i < MIN(count, first + SHOWN_OFFERS); i++) {
        const json_t *offer = json_array_get(offers, i);
        g_autofree char *price = summary_phrase(offer, "price", NULL);
        g_autofree char *cost = summary_phrase(offer, "delay_cost", NULL);
        g_autofree char *what =
            difference_from(json_object_get(summary, "parameters"), json_object_get(offer, "parameters"));
        grid_text(grid, "%s", price);
        grid_text(grid, "%s", cost);
        grid_text(grid, "%s", what);
    }
    grid_print(grid);
}

void print_descent(const json_t *summary)
{
    const double confirmed = summary_value(summary, "confirmed");
    g_autofree char *fresh = g_strdup_printf(" The answer is measured on %.0f fresh seed%s.", confirmed,
                                             confirmed == 1 ? "" : "s");
    print_paragraph(0, "The search took %.0f replication%s, and stopped when %s.%s",
                    ceil(summary_value(summary, "replications")),
                    summary_value(summary, "replications") == 1 ? "" : "s", summary_text(summary, "stopped"),
                    confirmed > 0 ? fresh : "");
    if (json_array_size(json_object_get(summary, "steps")))
        putchar('\n');
    print_steps(json_object_get(summary, "steps"));
    print_pareto(summary);
    print_parameters(summary);
    putchar('\n');
    print_notes(summary);
    if (*summary_text(summary, "best")) {
        g_autofree char *command =
            istra_format_command((const char *[]){"istra", "run", summary_text(summary, "best"), NULL});
        printf("The model with these values is ready: %s\n", command);
    }
}
