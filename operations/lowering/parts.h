/* The parts of lowering, which are private to this folder. Each lists its steps in the order in which they
 * run, beside the condition under which a row needs them. */
#ifndef OPERATIONS_LOWERING_PARTS_H
#define OPERATIONS_LOWERING_PARTS_H

#include "operations/engine/world.h"

typedef struct {
    bool needed;
    JobStep *step;
} JobStepOffer;

typedef struct {
    bool needed;
    StartStep *step;
} StartStepOffer;

/* These make a list of the steps that are needed. The last offer has no step. */
JobSteps job_steps_select(Arena *arena, const JobStepOffer *offers);
StartSteps start_steps_select(Arena *arena, const StartStepOffer *offers);

/* Whether the variant can change the job's area. */
bool variant_relocates(const Variant *variant, const Elements *elements);

/* Whether it may have a need with `for`, or a need that it holds. An attribute may name any such need. */
bool variant_may_time(const Variant *variant);
bool variant_may_hold(const Variant *variant);

void lower_visit(Operation *operation, const ModelSpec *spec, Arena *arena);
void lower_start(Variant *variant, const ModelSpec *spec, Arena *arena);
void lower_end(Variant *variant, const Operation *operation, const ModelSpec *spec, Arena *arena);

/* Sets `inherits` in the operations for which it holds. */
void find_heirs(ModelSpec *spec);

#endif
