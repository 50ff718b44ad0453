/* Interruptions: an urgent job takes a member away from a running operation of lower priority.
 *
 * The interrupted job keeps the record of its hold, marked as `lost`, and stands still. It takes the first
 * member of the same name that is free, before any job that has not started, and goes on when it has replaced
 * all that it lost. Every lost hold is listed in `world->holding.lost`. */
#ifndef OPERATIONS_ENGINE_INTERRUPT_H
#define OPERATIONS_ENGINE_INTERRUPT_H

#include "operations/engine/world.h"

/* The urgency of a job that interrupts nothing. */
#define URGENCY_PATIENT UINT64_MAX

void interrupts_init(World *world);
void interrupts_reset(World *world);

/* The job has started, and the members that it uses can be taken from it. Call this if any operation
 * interrupts. */
void interrupt_note_start(World *world, const Job *job);

/* The member of a name that the running job of the last rank uses, if that job is less urgent than `urgency`.
 * Members that are marked as taken or claimed are left out. */
Pick interrupt_pick(const World *world, int name, uint64_t urgency);

/* Takes a member that interrupt_pick gave away from its job, which then stands still. The member is free. */
void interrupt_evict(World *world, int member);

/* Gives free members to the interrupted jobs, in the order of their ranks. Call it before the changes of the
 * state are told. */
void interrupt_resume(World *world);

#endif
