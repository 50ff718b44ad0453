/* `istra validate`: its options, and the screen with the verdicts and the trains with the largest errors. */
#include "istra/cli/command_study.h"

#include <math.h>

enum { PLOT_WIDTH = 21, PLOT_MARGIN = 4, SHOWN_FIGURES = 30, SHOWN_TRAINS = 8 };

/* Free with istra_free. */
static char *value_phrase(const json_t *figure, const char *key)
{
    const double value = summary_value(figure, key);
    const double size = fmax(fabs(summary_value(figure, "high")), fabs(summary_value(figure, "observed")));
    const double digit = size > 0 ? pow(10, floor(log10(size)) - 2) : 1;
    return istra_format_estimate(round(value / digit) * digit + 0.0, 0, summary_text(figure, "unit"));
}

/* The simulated range as a bar, and the observed value as a mark on it or beside it. */
static void plot_range(Grid *grid, const json_t *figure)
{
    const double low = summary_value(figure, "low"), high = summary_value(figure, "high");
    const double observed = summary_value(figure, "observed");
    const int last = PLOT_WIDTH - 1 - PLOT_MARGIN;
    double at = high > low ? PLOT_MARGIN + (observed - low) / (high - low) * (last - PLOT_MARGIN)
                           : (PLOT_WIDTH - 1) / 2.0;
    if (!json_is_true(json_object_get(figure, "passed")))
        at = observed > high ? (high > low ? fmax(at, last + 1) : PLOT_WIDTH)
                             : (high > low ? fmin(at, PLOT_MARGIN - 1) : 0);
    char plot[PLOT_WIDTH + 1] = "";
    for (int i = 0; i < PLOT_WIDTH && !isnan(low); i++)
        plot[i] = (char)(i == PLOT_MARGIN ? '[' : i == last ? ']' : i > PLOT_MARGIN && i < last ? '-' : ' ');
    if (!isnan(low))
        plot[(int)fmax(0, fmin(PLOT_WIDTH - 1, round(at)))] = 'o';
    grid_text(grid, "%s", plot);
}

/* A long table keeps the figures that fail. */
static void print_figures(const json_t *figures)
{
    Grid *grid = grid_new("Figure|>observed|>simulated|>from|>to|o is the observed|verdict");
    size_t shown = 0;
    for (size_t i = 0; i < json_array_size(figures); i++) {
        const json_t *figure = json_array_get(figures, i);
        if (i >= SHOWN_FIGURES && json_is_true(json_object_get(figure, "passed")))
            continue;
        shown++;
        grid_text(grid, "%s", summary_text(figure, "figure"));
        static const char *const KEYS[] = {"observed", "median", "low", "high"};
        for (size_t k = 0; k < G_N_ELEMENTS(KEYS); k++) {
            g_autofree char *phrase = value_phrase(figure, KEYS[k]);
            grid_text(grid, "%s", phrase);
        }
        plot_range(grid, figure);
        grid_text(grid, "%s", summary_text(figure, "verdict"));
    }
    grid_print(grid);
    if (shown < json_array_size(figures))
        print_paragraph(0, "%zu more figures match; --format csv lists them all.",
                        json_array_size(figures) - shown);
}

static void put_time(Grid *grid, const IstraModel *model, double time)
{
    const double unit_seconds = istra_model_unit_seconds(model);
    const long long whole = llround(time * unit_seconds), days = whole / 86400;
    g_autofree char *date = istra_model_date(model, (double)whole / unit_seconds);
    if (date) {
        grid_text(grid, "%s", date);
        return;
    }
    g_autofree char *day = days ? g_strdup_printf("%lldd ", days) : g_strdup("");
    grid_text(grid, "%s%lld:%02lld:%02lld", day, whole / 3600 % 24, whole / 60 % 60, whole % 60);
}

static void print_trains(const json_t *summary, const IstraModel *model)
{
    const json_t *trains = json_object_get(summary, "trains");
    if (!json_array_size(trains))
        return;
    Grid *grid = grid_new("Largest errors|at|>line|>observed|>simulated|>error");
    for (size_t i = 0; i < MIN(json_array_size(trains), SHOWN_TRAINS); i++) {
        const json_t *train = json_array_get(trains, i);
        const double error = summary_value(train, "error");
        grid_text(grid, "%s", summary_text(train, "train"));
        grid_text(grid, "%s", summary_text(train, "figure"));
        grid_text(grid, "%.0f", summary_value(train, "line"));
        put_time(grid, model, summary_value(train, "observed"));
        if (isnan(error)) {
            grid_text(grid, "does not pass");
            grid_text(grid, "-");
            continue;
        }
        put_time(grid, model, summary_value(train, "median"));
        grid_text(grid, "%+.1f min", error * istra_model_unit_seconds(model) / 60);
    }
    grid_print(grid);
    print_paragraph(0, "%.0f of the %.0f observed times lie in the middle 95%% of their own simulated times.",
                    summary_value(summary, "trains_within"), summary_value(summary, "train_count"));
}

static void print_validation(const json_t *summary, const IstraModel *model)
{
    const double days = summary_value(summary, "horizon") * istra_model_unit_seconds(model) / 86400;
    print_paragraph(0, "%s", summary_text(summary, "verdict"));
    print_paragraph(0,
                    "Of %.0f simulated periods of %.4g d, 95%% keep within all these ranges at once. "
                    "\"Simulated\" is their median.",
                    summary_value(summary, "periods"), days);
    print_figures(json_object_get(summary, "figures"));
    print_trains(summary, model);
    print_notes(summary);
}

static IstraStatus perform(char **argv)
{
    g_autofree char *late = NULL;
    const GOptionEntry options[] = {{"late", 0, 0, G_OPTION_ARG_FILENAME, &late,
                                     "From this lateness an observed train counts as late (default 5min)",
                                     "TIME"},
                                    {0}};
    g_auto(Session) session = {0};
    g_autoptr(IstraModel) model = NULL;
    IstraStudy *study;
    if (session_start(&session, &command_validate, argv, options))
        return ISTRA_MISUSED;
    if (session.precision)
        return session_misused(&session, "a validation takes no --precision: use --replications");
    IstraStatus status = session_load(&session, session.arguments[0], NULL, &model);
    if (status == ISTRA_OK)
        status = istra_validate_new(model, session.workers, late, &study, session.messages);
    if (status != ISTRA_OK)
        return status;
    g_autoptr(IstraResult) result = session_study(&session, study, "simulating periods");
    g_autoptr(json_t) summary = summary_of(result);
    if (summary && !print_answer_as_data(&session, result, summary))
        print_validation(summary, model);
    return session_finish(&session, result, 0);
}

const Command command_validate = {.name = "validate",
                                  .arguments = "MODEL",
                                  .question = "Does the model reproduce what was observed?",
                                  .least = 1,
                                  .most = 1,
                                  .options = OPTIONS_EXPERIMENT,
                                  .perform = perform};
