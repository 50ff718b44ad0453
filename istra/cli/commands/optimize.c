/* `istra optimize`: its options. */
#include "istra/cli/command_goal.h"

typedef struct {
    GoalOptions goal;
    char *target, *method, *step;
    char **calibrate;
} Options;

static void options_clear(Options *options)
{
    goal_options_clear(&options->goal);
    g_free(options->target);
    g_free(options->method);
    g_free(options->step);
    g_strfreev(options->calibrate);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

static IstraStatus read_plan(Session *session, Options *options, IstraOptimizePlan *plan)
{
    int budget;
    if (session_read_goal(session, &options->goal, &budget))
        return ISTRA_MISUSED;
    *plan = (IstraOptimizePlan){.minimize = options->goal.minimize,
                                .maximize = options->goal.maximize,
                                .limits = (const char *const *)options->goal.limits,
                                .target = options->target,
                                .budget = budget,
                                .classic = !g_strcmp0(options->method, "classic"),
                                .precision = session->precision};
    if (options->calibrate &&
        (options->goal.minimize || options->goal.maximize || options->target || plan->classic))
        return session_misused(session, "--calibrate sets the goal, so it cannot be given with --minimize, "
                                        "--maximize, --target or --method classic");
    plan->minimize = options->calibrate ? "mismatch" : plan->minimize;
    if (options->method && !plan->classic && !g_str_equal(options->method, "descent"))
        return session_misused(session, "--method is descent or classic, not \"%s\"", options->method);
    if (!options->step)
        return ISTRA_OK;
    if (!plan->classic)
        return session_misused(session,
                               "--step belongs to --method classic; the descent chooses its own steps");
    char *rest;
    plan->step = g_ascii_strtod(g_strdelimit(options->step, ",", '.'), &rest);
    if (*rest || !(plan->step > 0))
        return session_misused(session, "--step takes a number above 0, such as 1 or 0.5, not \"%s\"",
                               options->step);
    return ISTRA_OK;
}

static IstraStatus perform(char **argv)
{
    g_auto(Options) given = {0};
    const GOptionEntry options[] = {
        GOAL_OPTIONS(given.goal, "price<=900",
                     "The most replications to spend (default: until no step helps)"),
        {"target", 0, 0, G_OPTION_ARG_FILENAME, &given.target,
         "Find the cheapest design whose total delay is no more than this", "DELAY"},
        {"calibrate", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.calibrate,
         "Tune only this parameter, to match observed.csv; repeatable", "NAME=MIN:MAX"},
        {"method", 0, 0, G_OPTION_ARG_FILENAME, &given.method,
         "descent (default), or classic: the textbook rule", "NAME"},
        {"step", 0, 0, G_OPTION_ARG_FILENAME, &given.step,
         "With classic: the steps by which the worst cause is relieved (default 1)", "N"},
        {0}};
    g_auto(Session) session = {0};
    g_autoptr(IstraModel) model = NULL;
    IstraOptimizePlan plan;
    IstraStudy *study;
    if (session_start(&session, &command_optimize, argv, options) || read_plan(&session, &given, &plan))
        return ISTRA_MISUSED;
    IstraStatus status = session_load(&session, session.arguments[0], NULL, &model);
    if (status == ISTRA_OK && given.calibrate) {
        g_autoptr(IstraModel) loaded = g_steal_pointer(&model);
        status = istra_model_to_calibrate(loaded, session.workers, (const char *const *)given.calibrate,
                                          &model, session.messages);
    }
    if (status == ISTRA_OK)
        status = istra_optimize_new(model, session.workers, &plan, &study, session.messages);
    if (status != ISTRA_OK)
        return status;
    g_autoptr(IstraResult) result = session_study(&session, study, "searching");
    const int best = result ? istra_result_design_count(result) - 1 : 0;
    const IstraStatus shown = result && istra_result_design(result, best).replications > 0
                                  ? session_show_best(&session, result, best, print_descent)
                                  : ISTRA_OK;
    status = session_finish(&session, result, best);
    return shown == ISTRA_OK ? status : shown;
}

const Command command_optimize = {.name = "optimize",
                                  .arguments = "MODEL",
                                  .question = "What should we change?",
                                  .least = 1,
                                  .most = 1,
                                  .options = OPTIONS_EXPERIMENT,
                                  .perform = perform};
