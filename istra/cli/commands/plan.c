/* `istra plan`: its options and its screen. */
#include "istra/cli/command_goal.h"

enum { PLANNED_DESIGN = 1, ROWS_SHOWN = 30 };

typedef struct {
    GoalOptions goal;
    char **at;
} PlanOptions;

static void options_clear(PlanOptions *options)
{
    goal_options_clear(&options->goal);
    g_strfreev(options->at);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PlanOptions, options_clear)

/* Adds the words and the row's cell, unless that is empty. */
static void add_cell(GString *text, const char *words, const json_t *row, const char *column)
{
    if (*summary_text(row, column))
        g_string_append_printf(text, "%s%s", words, summary_text(row, column));
}

static char *decision_text(const json_t *row)
{
    GString *text = g_string_new(NULL);
    if (json_is_number(json_object_get(row, "variant")))
        g_string_printf(text, "takes variant %.0f", summary_value(row, "variant"));
    add_cell(text, text->len ? ", and goes to " : "goes to ", row, "track");
    add_cell(text, text->len ? ", via " : "runs via ", row, "via");
    add_cell(text, text->len ? ", and waits until " : "waits until ", row, "gives_way_to");
    add_cell(text, " starts ", row, "gives_way_at");
    add_cell(text, " at ", row, "gives_way_call");
    add_cell(text,
             *summary_text(row, "gives_way_to") ? ", for at most "
             : text->len                        ? ", and is held for "
                                                : "is held for ",
             row, "hold");
    return g_string_free(text, false);
}

static void print_plan(const json_t *summary)
{
    const json_t *rows = json_object_get(summary, "plan");
    const size_t count = json_array_size(rows);
    print_notes(summary);
    if (!count) {
        print_paragraph(0, "No plan was found that does better than the model's own rules.");
        return;
    }
    Grid *grid = grid_new("train|operation|plan");
    for (size_t i = 0; i < MIN(count, ROWS_SHOWN); i++) {
        const json_t *row = json_array_get(rows, i);
        g_autofree char *decision = decision_text(row);
        grid_text(grid, "%s", summary_text(row, "train"));
        const char *call = summary_text(row, "call");
        grid_text(grid, "%s%s%s", summary_text(row, "operation"), *call ? " at " : "", call);
        grid_text(grid, "%s", decision);
    }
    grid_print(grid);
    putchar('\n');
    if (count > ROWS_SHOWN)
        print_paragraph(0, "These are the first %d of %zu rows.", ROWS_SHOWN, count);
    if (*summary_text(summary, "best"))
        print_paragraph(0, "The model with its plan is in %s.", summary_text(summary, "best"));
}

static IstraStatus perform(char **argv)
{
    g_auto(PlanOptions) given = {0};
    const GOptionEntry options[] = {
        {"at", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.at,
         "Decide only at this operation; * stands for any text; repeatable", "NAME"},
        GOAL_OPTIONS(given.goal, "depart.late_share<=5%",
                     "The most replications to spend on the search (default: by the size of the model)"),
        {0}};
    g_auto(Session) session = {0};
    g_autoptr(IstraModel) model = NULL;
    IstraStudy *study;
    int budget;
    if (session_start(&session, &command_plan, argv, options) ||
        session_read_goal(&session, &given.goal, &budget))
        return ISTRA_MISUSED;
    const IstraPlanning planning = {.minimize = given.goal.minimize,
                                    .maximize = given.goal.maximize,
                                    .limits = (const char *const *)given.goal.limits,
                                    .at = (const char *const *)given.at,
                                    .budget = budget,
                                    .precision = session.precision};
    IstraStatus status = session_load(&session, session.arguments[0], NULL, &model);
    if (status == ISTRA_OK)
        status = istra_planning_new(model, session.workers, &planning, &study, session.messages);
    if (status != ISTRA_OK)
        return status;
    g_autoptr(IstraResult) result = session_study(&session, study, "planning");
    const IstraStatus shown = session_show_best(&session, result, PLANNED_DESIGN, print_plan);
    /* The plan of an interrupted search has been written, but it has no figures to store. */
    const bool unmeasured = result && istra_result_design_count(result) > PLANNED_DESIGN &&
                            !istra_result_design(result, PLANNED_DESIGN).replications;
    if (unmeasured)
        session_show_messages(&session);
    status = unmeasured ? ISTRA_INTERRUPTED : session_finish(&session, result, PLANNED_DESIGN);
    return shown == ISTRA_OK ? status : shown;
}

const Command command_plan = {.name = "plan",
                              .arguments = "MODEL",
                              .question = "Which track should each train take, and who should give way?",
                              .least = 1,
                              .most = 1,
                              .options = OPTIONS_EXPERIMENT,
                              .perform = perform};
