/* Studies of many designs: compare, sweep, scenarios, capacity and optimize. Include istra.h, not this.
 *
 *     IstraStudy *study;
 *     if (istra_optimize_new(model, workers, &plan, &study, messages) == ISTRA_OK) {
 *         while (istra_study_iterate(study))
 *             ... istra_study_step_count(study) ...
 *         IstraResult *result = istra_study_result(study, messages);
 *         istra_study_free(study);
 *     }
 *
 * The models and the workers must outlive a study. Texts are written as on the command line, and lists of
 * them end with NULL. A wrong plan is ISTRA_MISUSED, and leaves `*study` NULL. */
#ifndef ISTRA_STUDY_H
#define ISTRA_STUDY_H

#include "istra.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct IstraStudy IstraStudy;

/* Whether `name`, such as "hump.wait_mean", is one figure of the model. If not, a message says why. */
ISTRA_API bool istra_model_has_figure(const IstraModel *model, const char *name, IstraMessages *messages);

/* `precision` is "FIGURE=5%", or NULL. */
ISTRA_API IstraStatus istra_compare_new(const IstraModel *a, const IstraModel *b, IstraWorkers *workers,
                                        const char *precision, IstraStudy **study, IstraMessages *messages);

/* `vary` lists "NAME=FROM:TO:STEP". */
ISTRA_API IstraStatus istra_sweep_new(const IstraModel *model, IstraWorkers *workers, const char *const *vary,
                                      const char *precision, IstraStudy **study, IstraMessages *messages);

/* Every option of scenarios.csv in every condition. `limits` may be NULL. ISTRA_FAILED if the model has no
 * scenarios, or cannot take one. */
ISTRA_API IstraStatus istra_scenarios_new(const IstraModel *model, IstraWorkers *workers,
                                          const char *const *limits, const char *precision,
                                          IstraStudy **study, IstraMessages *messages);

typedef struct {
    const char *scale;            /* the parameter */
    const char *const *limits;    /* such as "depart.late_share<=5%" */
    const char *step, *precision; /* or NULL */
} IstraCapacityPlan;

/* `scale` and `limits` have no default, and must be set. */
ISTRA_API IstraCapacityPlan istra_default_capacity_plan(void);

ISTRA_API IstraStatus istra_capacity_new(const IstraModel *model, IstraWorkers *workers,
                                         const IstraCapacityPlan *plan, IstraStudy **study,
                                         IstraMessages *messages);

/* The default plan minimises `objective` until no step helps. */
typedef struct {
    const char *minimize, *maximize; /* a figure */
    const char *const *limits;
    const char *target;    /* the permissible total delay */
    int budget;            /* the most replications */
    bool classic;          /* the textbook rule */
    double step;           /* of that rule; 0 for 1 */
    const char *precision; /* of the confirmation */
} IstraOptimizePlan;

ISTRA_API IstraOptimizePlan istra_default_optimize_plan(void);

/* ISTRA_FAILED if the model has nothing to tune, or its objective would reward nonsense. If scenarios.csv has
 * conditions, it finds one design for them all, unless an override sets one of their parameters. */
ISTRA_API IstraStatus istra_optimize_new(const IstraModel *model, IstraWorkers *workers,
                                         const IstraOptimizePlan *plan, IstraStudy **study,
                                         IstraMessages *messages);

ISTRA_API void istra_study_free(IstraStudy *study);

/* Does a little more: of a descent, one stage, which takes one step at most. False once it is over, or the
 * workers are stopped. */
ISTRA_API bool istra_study_iterate(IstraStudy *study);

/* From 0 to 1; negative for a descent without a budget. */
ISTRA_API double istra_study_progress(const IstraStudy *study);

/* A step that a descent has taken. */
typedef struct {
    const char *change;  /* "crews 1 → 2" */
    const char *because; /* "crew causes 71% of the delay cost" */
    double objective;    /* on the search's own replications */
    double replications; /* spent until then */
} IstraStep;

ISTRA_API int istra_study_step_count(const IstraStudy *study);
ISTRA_API IstraStep istra_study_step(const IstraStudy *study, int index);

/* What it has so far; before it is over, with the status ISTRA_INTERRUPTED. istra_result_summary gives its
 * answer, and the last design of a capacity or a descent is the best. Its messages are also added to
 * `messages`. NULL if no design could be run. */
ISTRA_API IstraResult *istra_study_result(const IstraStudy *study, IstraMessages *messages);

/* The answer of a comparison, a capacity study or a descent in words, with one statement on each line. NULL
 * for a result of another kind. Free it with istra_free. */
ISTRA_API char *istra_result_verdict(const IstraResult *result);

/* Names the figures that the report of a study shows first, as `sweep --show` does. The list ends with NULL.
 * Call this before the result is stored. */
ISTRA_API void istra_result_show(IstraResult *result, const char *const *figures);

/* What `optimize`, `capacity` or `scenarios` prints with `--format csv`; NULL for a result of another kind.
 */
ISTRA_API char *istra_result_answer_csv(const IstraResult *result);

/* Writes a design's model, with its values and overrides in the tables, into a new or empty folder. */
ISTRA_API IstraStatus istra_result_write_model(const IstraResult *result, int design, const char *folder,
                                               IstraMessages *messages);

/* The day's plan: for each train its variant, its track, and where it gives way.
 * {0} lowers the objective, and decides at every operation that has a choice or a move. */
typedef struct {
    const char *minimize, *maximize; /* as in IstraOptimizePlan */
    const char *const *limits;       /* NULL, or NULL-terminated */
    const char *const *at;           /* likewise: names of operations, in which `*` stands for any text */
    int budget;                      /* the most replications of the search; 0 for the default */
    const char *precision;           /* of the final comparison, or NULL */
} IstraPlanning;

/* A study whose result has two designs: the model as it is, and the model with its plan. Give design 1 to
 * istra_result_write_model. `planning` may be NULL. ISTRA_FAILED if the model has nothing to plan. */
ISTRA_API IstraStatus istra_planning_new(const IstraModel *model, IstraWorkers *workers,
                                         const IstraPlanning *planning, IstraStudy **study,
                                         IstraMessages *messages);

#ifdef __cplusplus
}
#endif

#endif
