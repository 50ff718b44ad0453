/* The reason for a step says what was wrong before it, and what the trial showed. */
#include "optimize/search/proposers.h"

const char *reason_of_culprit(Arena *arena, Culprit culprit)
{
    const char *whole = culprit.of_cost ? "delay cost" : "delay";
    if (culprit.share < 0.005)
        return arena_printf(arena, "%s causes a little of the %s", culprit.element, whole);
    return arena_printf(arena, "%s causes %.0f%% of the %s", culprit.element, 100 * culprit.share, whole);
}

/* It names the two elements with most delay that the step relieves, and what the step sells. */
static void append_cause(GString *text, const SearchState *search, const int *to)
{
    const int *from = search->incumbent->levels;
    Culprit first = {0}, second = {0};
    const char *sold = NULL;
    int sales = 0;
    forecast_learn(search->forecast, search->incumbent);
    for (int i = 0; i < search->lattice.count; i++) {
        const Culprit culprit = forecast_culprit(search->forecast, i, to[i], false);
        if (!culprit.element && (to[i] - from[i]) * search->lattice.axes[i].price < 0 && sales++ == 0)
            sold = search->lattice.axes[i].name;
        if (culprit.element && culprit.of_cost + culprit.share > first.of_cost + first.share) {
            second = first;
            first = culprit;
        } else if (culprit.share > second.share && culprit.element != first.element) {
            second = culprit;
        }
    }
    if (first.element)
        g_string_append(text, reason_of_culprit(search->arena, first));
    if (second.share >= 0.005 && second.of_cost == first.of_cost && second.element != first.element)
        g_string_append_printf(text, " and %s %.0f%%", second.element, 100 * second.share);
    if (sales)
        g_string_append_printf(text, "%s%s%s cost more than %s saved", text->len ? "; " : "", sold,
                               sales > 1 ? arena_printf(search->arena, " and %d more", sales - 1) : "",
                               sales > 1 ? "they" : "it");
    if (!text->len && search->clashes)
        g_string_append(text, clashes_cause(search->clashes, search->arena, from, to));
}

const char *reason_for_step(const SearchState *search, const CandidateDesign *winner, const char *trial)
{
    if (search->incumbent->failed || winner->deadlocked < search->incumbent->deadlocked)
        return search->incumbent->failed ? "the design before it cannot be run" : "it deadlocks less often";
    if (search->incumbent->overloaded && !winner->overloaded)
        return "the design before it is overloaded";
    g_autoptr(GString) text = g_string_new(NULL);
    append_cause(text, search, winner->levels);
    if (!trial)
        return text->len ? arena_text(search->arena, text->str) : "the loads on the elements foretold a gain";
    g_string_append_printf(text, "%s%s ", text->len ? "; " : "", trial);
    const double excess = search_standing(search, winner).excess,
                 gain = 100 * race_advantage(search, winner).gain;
    if (excess < search_standing(search, search->incumbent).excess)
        g_string_append(text, excess > 0 ? "came nearer to the limits" : "kept the limits");
    else if (gain == 0)
        g_string_append_printf(text, "was as good, and better in %s",
                               search->goal.aims[search->goal.count - 1].name);
    else
        g_string_append_printf(text, "was %.*f%% better", gain < 0.1 ? 2 : gain < 10, gain);
    return arena_text(search->arena, text->str);
}
