/* The steps of an operation. Every job counts members, takes them for a time, frees them and moves on, and
 * the engine does that by itself. Anything more that a row asks for is a step: a function that is called at a
 * set point of the job's visit. operations/lowering/ gives each operation of a design the steps that it
 * needs, so a job pays for nothing else. A list of steps ends with NULL, and an empty list is NULL. */
#ifndef OPERATIONS_MODEL_STEP_H
#define OPERATIONS_MODEL_STEP_H

#include "data/base/compiler.h"

struct World;
struct Job;
struct Choice;

typedef void JobStep(struct World *world, struct Job *job);
typedef void StartStep(struct World *world, struct Job *job, const struct Choice *choice);

typedef JobStep *const *JobSteps;
typedef StartStep *const *StartSteps;

HOT void job_steps_run(JobSteps steps, struct World *world, struct Job *job)
{
    if (steps) {
        do
            (*steps)(world, job);
        while (*++steps);
    }
}

HOT void start_steps_run(StartSteps steps, struct World *world, struct Job *job, const struct Choice *choice)
{
    if (steps) {
        do
            (*steps)(world, job, choice);
        while (*++steps);
    }
}

#endif
