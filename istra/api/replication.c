#include "istra/api/replication.h"

#include "data/base/text.h"
#include "istra/api/replay.h"

#include <math.h>

IstraReplication *replication_begin(const IstraModel *model, Trial trial, unsigned events,
                                    IstraMessages *messages)
{
    Run *run = run_new(model->design);
    if (!run) {
        if (messages)
            diagnose_error(messages->diagnostics, NOWHERE, "out of memory");
        return NULL;
    }
    IstraMessages *own = messages ? NULL : istra_messages_new();
    IstraReplication *replication = g_new(IstraReplication, 1);
    *replication = (IstraReplication){.model = model,
                                      .messages = messages ? messages : own,
                                      .own_messages = own,
                                      .trial = trial,
                                      .run = run,
                                      .journal = journal_new(model->design, run, events),
                                      .log = g_string_new(NULL)};
    run_begin(run, trial);
    return replication;
}

IstraReplication *istra_replication_new(const IstraModel *model, int number, unsigned events,
                                        IstraMessages *messages)
{
    IstraMessages *given = messages;
    ACCEPT_NULL(messages);
    if (IS_MISSING(messages, model))
        return NULL;
    if (number < 1) {
        diagnose_error(messages->diagnostics, NOWHERE, "replications are counted from 1");
        return NULL;
    }
    Workers *workers = workers_new(1);
    /* A pilot cannot see what the caller will inject, so there is no warm-up unless the model asks for one.
     */
    const Design *design = model->design;
    Trial trial = model->model->warmup_given ? experiment_first_trial(workers, design, NULL)
                                             : (Trial){design->seed, 0, 0, design->horizon};
    workers_free(workers);
    trial.replication = number - 1;
    return replication_begin(model, trial, events, given);
}

void istra_replication_free(IstraReplication *replication)
{
    if (!replication)
        return;
    run_free(replication->run);
    journal_free(replication->journal);
    sample_free(replication->sample);
    istra_messages_free(replication->own_messages);
    g_string_free(replication->log, TRUE);
    g_free(replication);
}

double istra_replication_time(const IstraReplication *replication)
{
    if (!replication)
        return NAN;
    return run_time(replication->run);
}

double istra_replication_next_time(const IstraReplication *replication)
{
    if (!replication)
        return NAN;
    return run_next_time(replication->run);
}

double istra_replication_end_time(const IstraReplication *replication)
{
    if (!replication)
        return NAN;
    const Clock *clock = &replication->model->design->spec.clock;
    const Trial trial = replication->trial;
    return clock_time(clock, clock_span(clock, trial.warmup) + clock_span(clock, trial.horizon));
}

/* Finishes the run, once, and reports its failure. Whether it has figures. */
static bool conclude(IstraReplication *replication)
{
    if (!replication->sample) {
        Outcome outcome = {0};
        run_finish(replication->run, &outcome);
        replication->sample = sample_new(replication->model->design);
        sample_add(replication->sample, replication->trial, &outcome);
        outcome_clear(&outcome);
    }
    if (replication->sample->failed)
        sample_diagnose(replication->sample, NULL, replication->messages->diagnostics);
    return !replication->sample->failed;
}

bool istra_replication_advance(IstraReplication *replication, double time)
{
    if (!replication)
        return false;
    time = fmax(time, run_time(replication->run));
    return (!replication->sample && run_advance(replication->run, time)) || conclude(replication);
}

bool istra_replication_step(IstraReplication *replication)
{
    if (!replication)
        return false;
    if (!replication->sample && run_step(replication->run))
        return true;
    istra_replication_advance(replication, 0); /* reports the failure, if that is why */
    return false;
}

const IstraEvent *istra_replication_event(IstraReplication *replication)
{
    if (!replication)
        return NULL;
    return journal_next(replication->journal);
}

IstraResult *istra_replication_finish(IstraReplication *replication)
{
    if (!replication)
        return NULL;
    if (!conclude(replication))
        return NULL;
    /* No command reproduces a replication that was given jobs or orders from outside. */
    IstraModel model = *replication->model;
    model.command = NULL;
    IstraResult *result = result_of_run(&model, replication->sample, replication->messages->diagnostics);
    if (result)
        replay_keep_log(replication->log, result->record);
    return result;
}

int replication_find(const IstraReplication *replication, const char *name, unsigned kinds, const char *noun)
{
    const Names *names = replication->model->model->names;
    const Space space = kinds == SYMBOL_OPERATION ? SPACE_OPERATION
                        : kinds == SYMBOL_FLOW    ? SPACE_FLOW
                                                  : SPACE_OPERAND;
    g_autofree char *valid = g_utf8_make_valid(name ? name : "", -1);
    const Symbol *symbol = names_lookup(names, space, valid);
    if (symbol && symbol->kind & kinds)
        return symbol->index;
    Suggestion suggestion = {.wanted = valid};
    for (int i = 0; i < names_count(names, space); i++)
        if (names_at(names, space, i)->kind & kinds)
            suggestion_offer(&suggestion, names_at(names, space, i)->name);
    Arena *arena = arena_new();
    diagnose_error(replication->messages->diagnostics, NOWHERE, "no %s \"%s\"%s", noun, valid,
                   suggestion_text(arena, &suggestion));
    arena_free(arena);
    return -1;
}

const Element *replication_element_at(const IstraReplication *replication, int index)
{
    return &replication->model->design->spec.elements.items[index];
}

double istra_replication_element(const IstraReplication *replication, const char *element)
{
    if (!replication)
        return NAN;
    const int index = replication_find(replication, element, WITH_STATE, "element");
    return index < 0 ? NAN : run_element(replication->run, index);
}

double istra_replication_room(const IstraReplication *replication, const char *element)
{
    if (!replication)
        return NAN;
    const int index = replication_find(replication, element, IN_SERVICE, "Boolean element or bunker");
    return index < 0 ? NAN : run_element_free(replication->run, index);
}

double istra_replication_queue(const IstraReplication *replication, const char *operation)
{
    if (!replication)
        return NAN;
    const int index = replication_find(replication, operation, SYMBOL_OPERATION, "operation");
    return index < 0 ? NAN : (double)run_queue(replication->run, index);
}

const char *istra_replication_decision(const IstraReplication *replication, const char *element)
{
    if (!replication)
        return NULL;
    const int index = replication_find(replication, element, SYMBOL_MULTI, "multi-valued element");
    if (index < 0)
        return NULL;
    return replication_element_at(replication, index)->value_names[(int)run_element(replication->run, index)];
}
