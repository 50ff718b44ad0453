/* The columns of operations.csv, in three lists: those of each row, those of a row's move, and those of the
 * operation as a whole. column.h explains the form of a list.
 *
 * A formula that has `decides_start` may read only READS_STATE_AND_JOB. The dispatcher then looks at a
 * waiting job again whenever something that the formula reads has changed. */
#ifndef DATA_SCHEMA_OPERATION_COLUMNS_H
#define DATA_SCHEMA_OPERATION_COLUMNS_H

#include "data/schema/column.h"

/* clang-format off */

/* The formulas are fields of Variant. `duration` is the first, because every start reads it. */
#define VARIANT_COLUMNS(COLUMN, FORMULA) \
    COLUMN(operation, COLUMN_NEW_NAME, \
        "The name of the operation. Rows with the same name are its variants.", \
        .names = "operation", .at_stand = true) \
    FORMULA(duration, COLUMN_DURATION, \
        "How long it takes. If empty, it takes no time, or the running time of its move.", \
        .reads = READS_ANY | READS_MOVE, .not_negative = true) \
    FORMULA(when, COLUMN_CONDITION, "The variant applies only while this holds.", \
        .reads = READS_STATE_AND_JOB, .decides_start = true) \
    COLUMN(use, COLUMN_LIST, \
        "Elements that are occupied from the start to the end, as in `crew(2); shunter`.", \
        .names = "boolean group attribute", .reads = READS_STATE_AND_JOB, .decides_start = true, \
        .not_negative = true) \
    COLUMN(hold, COLUMN_LIST, \
        "Elements that are occupied from the start until a `release`, or until the job ends.", \
        .names = "boolean group attribute", .reads = READS_STATE_AND_JOB, .decides_start = true, \
        .not_negative = true) \
    COLUMN(release, COLUMN_LIST, "Held elements that are freed at the end.", \
        .names = "boolean group attribute") \
    COLUMN(take, COLUMN_LIST, "What goes from a bunker to the job at the start, as in `yard(20)`.", \
        .names = "bunker attribute", .reads = READS_STATE_AND_JOB, .decides_start = true, \
        .not_negative = true) \
    COLUMN(put, COLUMN_LIST, \
        "What goes from the job to a bunker at the end. With no amount, all that it carries.", \
        .names = "bunker attribute", .reads = READS_STATE_AND_JOB, .decides_start = true, \
        .not_negative = true) \
    COLUMN(gain, COLUMN_LIST, \
        "What the job gets from outside the model at the start, as in `tonnes(500)`.", \
        .names = "unit", .reads = READS_STATE_AND_JOB, .decides_start = true, .not_negative = true) \
    COLUMN(drop, COLUMN_LIST, "What leaves the job, and the model, at the end.", \
        .names = "unit", .reads = READS_STATE_AND_JOB, .decides_start = true, .not_negative = true) \
    COLUMN(join, COLUMN_NAME, "The job takes along another job that stands at this operation.", \
        .names = "operation", .decides_start = true) \
    COLUMN(after, COLUMN_NAME, "The job waits until another job has ended this operation.", \
        .names = "operation", .decides_start = true) \
    COLUMN(match, COLUMN_LIST, \
        "Which other job `join` or `after` means, as in `type` or `feeder = label`.", \
        .names = "attribute", .words = "label", .decides_start = true) \
    FORMULA(cost, COLUMN_NUMBER, "The cost of each start. It may read `duration`.", \
        .unit = "money", .otherwise = "0", .reads = READS_ANY | READS_MOVE | READS_DURATION) \
    COLUMN(next, COLUMN_LIST, \
        "Where the job goes then, as in `hump` or `repair(5%); hump`. If empty, the job ends.", \
        .names = "operation", .reads = READS_ANY & ~(unsigned)READS_STATE) \
    COLUMN(spawn, COLUMN_LIST, "Operations at which new jobs begin when this one ends.", \
        .names = "operation") \
    COLUMN(split, COLUMN_LIST, \
        "Parts that are cut from the tail at the end, with their metres, as in `rear(length / 2)`.", \
        .names = "operation", .reads = READS_ANY)

/* The formulas are fields of Move. The other columns are an error in a row without the first. */
#define MOVE_COLUMNS(COLUMN, FORMULA) \
    COLUMN(move, COLUMN_NAME, \
        "Where the job moves to. `depot > here` is a light run, which moves no job.", \
        .names = "track boundary group attribute", .words = "here", .decides_start = true) \
    COLUMN(via, COLUMN_LIST, "Pieces that the route must pass, in this order.", \
        .names = "piece attribute", .decides_start = true) \
    FORMULA(speed, COLUMN_NUMBER, "The top speed of this train. If empty or 0, the setting holds.", \
        .unit = "km/h", .reads = READS_ANY, .not_negative = true) \
    FORMULA(acceleration, COLUMN_NUMBER, "How fast this train gains speed. If empty, the setting holds.", \
        .unit = "m/s²", .reads = READS_ANY, .not_negative = true) \
    FORMULA(braking, COLUMN_NUMBER, "How fast this train loses speed. If empty, the setting holds.", \
        .unit = "m/s²", .reads = READS_ANY, .not_negative = true)

/* The formulas are fields of Operation. */
#define WHOLE_COLUMNS(COLUMN, FORMULA) \
    COLUMN(set, COLUMN_ASSIGNMENTS, \
        "Attributes that the job gets when it reaches the operation, as in `urgent = 1`.", \
        .names = "attribute", .reads = READS_ANY | FORMULA_TEXT, .at_stand = true) \
    COLUMN(deal, COLUMN_LIST, \
        "Sends each carried unit to one of these bunkers at random, by weight, as in `a(22); b(18)`.", \
        .names = "bunker attribute", .reads = READS_STATE_AND_JOB, .decides_start = true) \
    FORMULA(cut, COLUMN_AMOUNT, "How many units `deal` sends together.", \
        .otherwise = "1", .reads = READS_ANY, .companion = "deal", .at_stand = true, .not_negative = true) \
    FORMULA(priority, COLUMN_NUMBER, "A job with a higher priority goes first.", \
        .otherwise = "0", .reads = READS_STATE_AND_JOB, .decides_start = true, .at_stand = true) \
    COLUMN(interrupt, COLUMN_FLAG, \
        "Whether the job may take an element away from a running operation of lower priority.", \
        .otherwise = "no", .decides_start = true) \
    FORMULA(earliest, COLUMN_TIME, "The job is not ready before this time. That wait is not delay.", \
        .reads = READS_ANY, .at_stand = true) \
    FORMULA(due, COLUMN_TIME, "The time by which the operation should start. A later start is lateness.", \
        .reads = READS_ANY, .at_stand = true) \
    COLUMN(alongside, COLUMN_LIST, "Operations that are done at the same time as this one.", \
        .names = "operation", .at_stand = true) \
    FORMULA(timeout, COLUMN_DURATION, "The longest that a job waits here.", \
        .reads = READS_ANY, .at_stand = true, .not_negative = true) \
    COLUMN(on_timeout, COLUMN_NAME, "Where a job goes after its timeout. If empty, the job is lost.", \
        .names = "operation", .companion = "timeout", .at_stand = true) \
    FORMULA(claim_after, COLUMN_DURATION, \
        "After this long a wait, the job sets aside what it needs, so that others cannot overtake it.", \
        .reads = READS_ANY, .not_negative = true) \
    FORMULA(delay_cost, COLUMN_NUMBER, "The cost of delay at this operation.", \
        .unit = "money/h", .otherwise = "1", .reads = READS_ANY, .at_stand = true) \
    FORMULA(late_cost, COLUMN_NUMBER, "The cost of starting after `due`.", \
        .unit = "money/h", .otherwise = "0", .reads = READS_ANY, .at_stand = true, \
        .companion = "due") \
    FORMULA(timeout_cost, COLUMN_NUMBER, "The cost of each timeout.", \
        .unit = "money", .otherwise = "0", .reads = READS_ANY, .at_stand = true, \
        .companion = "timeout")

/* clang-format on */

#endif
