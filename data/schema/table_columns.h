/* The columns of every table but operations.csv. column.h explains the form of a list. The first column of a
 * list is the one that no row may leave empty. */
#ifndef DATA_SCHEMA_TABLE_COLUMNS_H
#define DATA_SCHEMA_TABLE_COLUMNS_H

#include "data/schema/column.h"

/* clang-format off */

enum {
    READS_TIMING = READS_RANDOM | READS_CLOCK,  /* The times of arrivals and outages may read this. */
    READS_MESSAGE = READS_TIMING | READS_STATE, /* A message or an order may read this. */
};

/* The settings themselves are in setting_columns.h. */
#define SETTINGS_FILE_COLUMNS(COLUMN, FORMULA) \
    COLUMN(setting, COLUMN_NAME, "The name of the setting.", .names = "setting") \
    COLUMN(value, COLUMN_TEXT, "Its value. If empty, the default holds.")

/* The formulas are fields of Parameter.given. */
#define PARAMETER_COLUMNS(COLUMN, FORMULA) \
    COLUMN(parameter, COLUMN_NEW_NAME, "The name by which formulas read it.", .names = "parameter") \
    COLUMN(value, COLUMN_NUMBER, "Its value, or one of its `choices`. It cannot read another parameter.", .reads = FORMULA_LITERAL) \
    FORMULA(min, COLUMN_NUMBER, "The lowest value that the optimiser may try.") \
    FORMULA(max, COLUMN_NUMBER, "The highest value that the optimiser may try.") \
    FORMULA(step, COLUMN_NUMBER, \
        "The distance between the values that the optimiser tries. If empty, 1 or a decimal part of 1.") \
    FORMULA(price, COLUMN_NUMBER, "The cost of each unit of the value.", \
        .unit = "money/d", .otherwise = "0") \
    COLUMN(choices, COLUMN_LIST, "The numbers or names that the optimiser may try, as in `P1; P2; P4`.", \
        .names = "boolean group bunker operation value") \
    COLUMN(cyclic, COLUMN_FLAG, "Whether `min` follows `max` again, like the minutes of an hour.", \
        .otherwise = "no")

/* The formulas are fields of Element.given. */
#define ELEMENT_COLUMNS(COLUMN, FORMULA) \
    COLUMN(element, COLUMN_NEW_NAME, "The name of the element.", .names = "boolean bunker multi") \
    COLUMN(kind, COLUMN_WORD, "Whether it is free or occupied, holds a quantity, or holds a decision.", \
        .words = "boolean bunker multi", .otherwise = "boolean") \
    FORMULA(count, COLUMN_AMOUNT, "The number of equal members of a Boolean element.", .otherwise = "1", \
        .only_for = {"boolean", "a Boolean element; a bunker has a capacity"}) \
    FORMULA(capacity, COLUMN_AMOUNT, "The most that a bunker holds. If empty, there is no limit.", \
        .only_for = {"bunker", "kind bunker; a pool has a count"}) \
    FORMULA(initial, COLUMN_AMOUNT, \
        "The level of a bunker, or the value of a multi-valued element, at time 0.", .names = "value", \
        .only_for = {"bunker multi", "kind bunker or multi"}) \
    COLUMN(unit, COLUMN_NEW_NAME, "What a bunker counts, such as `tonnes`.", \
        .names = "unit", .otherwise = "wagons", .only_for = {"bunker", "kind bunker"}) \
    FORMULA(holding_cost, COLUMN_NUMBER, "The cost of each unit that is stored in a bunker.", \
        .unit = "money/h", .otherwise = "0", .only_for = {"bunker", "kind bunker"}) \
    COLUMN(values, COLUMN_LIST, "The names that a multi-valued element can hold, as in `calm; rush`.", \
        .names = "value", .only_for = {"multi", "kind multi"}) \
    COLUMN(groups, COLUMN_LIST, "The groups that a Boolean element belongs to.", .names = "group", \
        .only_for = {"boolean", "a Boolean element"}) \
    COLUMN(with, COLUMN_LIST, "Single Boolean elements that are always occupied together with this one.", \
        .names = "boolean", .only_for = {"boolean", "a Boolean element"}) \
    COLUMN(hours, COLUMN_HOURS, \
        "When it is in service each day, as in `8:00-12:00; 20:00-2:00`. If empty, always.", \
        .only_for = {"boolean bunker", "a Boolean element or a bunker"}) \
    COLUMN(days, COLUMN_HOURS, "The weekdays on which it is in service, as in `Mon-Fri`. If empty, all.", \
        .only_for = {"boolean bunker", "a Boolean element or a bunker"}) \
    COLUMN(area, COLUMN_NEW_NAME, "The part of the station that it lies in.", .names = "area")

/* The formulas are fields of Piece.given. */
#define LAYOUT_COLUMNS(COLUMN, FORMULA) \
    COLUMN(piece, COLUMN_NEW_NAME, \
        "The name of the piece. Every piece but a boundary is a Boolean element.", .names = "piece") \
    COLUMN(kind, COLUMN_WORD, \
        "A job can stand only on a track. A boundary is where the model ends, and is never occupied.", \
        .words = "track switch link crossing boundary", .otherwise = "track") \
    FORMULA(length, COLUMN_NUMBER, \
        "Its length. A piece with none adds nothing to a distance, and fits any job.", .unit = "m", \
        .not_negative = true) \
    FORMULA(usable_length, COLUMN_NUMBER, \
        "How much of a track trains can stand on. If empty, all of its length.", .unit = "m", \
        .not_negative = true) \
    COLUMN(left, COLUMN_LIST, "Its neighbours on the left side.", .names = "piece") \
    COLUMN(right, COLUMN_LIST, "Its neighbours on the right side.", .names = "piece") \
    COLUMN(groups, COLUMN_LIST, "The groups that it belongs to.", .names = "group") \
    FORMULA(speed, COLUMN_NUMBER, "Its speed limit.", .unit = "km/h", .not_negative = true) \
    FORMULA(speed_left, COLUMN_NUMBER, \
        "Its limit for trains that run towards its left side, in place of `speed`.", .unit = "km/h", \
        .not_negative = true) \
    FORMULA(speed_right, COLUMN_NUMBER, \
        "Its limit for trains that run towards its right side, in place of `speed`.", .unit = "km/h", \
        .not_negative = true) \
    COLUMN(signal, COLUMN_WORD, "A main signal at this end, for the trains that leave by it.", \
        .words = "left right both") \
    FORMULA(overlap, COLUMN_NUMBER, "The overlap beyond its signals. If empty, the setting holds.", \
        .unit = "m", .not_negative = true) \
    COLUMN(hours, COLUMN_HOURS, "When it is in service each day. If empty, always.") \
    COLUMN(days, COLUMN_HOURS, "The weekdays on which it is in service, as in `Mon-Fri`. If empty, all.") \
    FORMULA(exists, COLUMN_CONDITION, \
        "The piece is built only if this holds, as in `tracks >= 5`. So tracks can be tuned.", \
        .otherwise = "1") \
    FORMULA(x, COLUMN_NUMBER, "How far east it lies, for the drawing in the report.", .unit = "m") \
    FORMULA(y, COLUMN_NUMBER, "How far north it lies, for the drawing in the report.", .unit = "m") \
    COLUMN(shape, COLUMN_TEXT, "Points along it from left to right, for the drawing: `(0 0) (80 4.5)`.") \
    COLUMN(shared, COLUMN_FLAG, "Whether the track holds as many trains as fit on it.", .otherwise = "no") \
    COLUMN(one_way, COLUMN_WORD, "Trains run over it only towards this side.", .words = "left right") \
    COLUMN(area, COLUMN_NEW_NAME, "The part of the station that it lies in.", .names = "area")

/* The formulas are fields of Arrival. */
#define ARRIVALS_COLUMNS(COLUMN, FORMULA) \
    COLUMN(flow, COLUMN_NEW_NAME, "The flow that the jobs belong to.", .names = "flow") \
    COLUMN(operation, COLUMN_NAME, "The first operation of the jobs.", .names = "operation") \
    FORMULA(at, COLUMN_TIME, "When the first job is planned.", .reads = READS_TIMING) \
    FORMULA(every, COLUMN_DURATION, "The time from one planned job to the next.", .reads = READS_TIMING, \
        .not_negative = true) \
    COLUMN(count, COLUMN_AMOUNT, \
        "How many jobs come. If empty, one; with `every` or `when`, there is no limit.") \
    COLUMN(repeat, COLUMN_DURATION, "The row begins again at every multiple of this time, such as `1d`.", \
        .otherwise = "0") \
    FORMULA(when, COLUMN_CONDITION, "A job appears whenever this holds, instead of at planned times.", \
        .reads = READS_STATE) \
    FORMULA(lateness, COLUMN_DURATION, "How long after its planned time a job comes. It may be negative.", \
        .otherwise = "0", .reads = READS_TIMING) \
    COLUMN(hours, COLUMN_HOURS, "Only the time inside these hours counts towards `every`.") \
    COLUMN(days, COLUMN_HOURS, "The weekdays on which jobs come, as in `Mon-Fri`. If empty, all.") \
    COLUMN(from, COLUMN_NAME, "The piece of the layout where the job appears.", .names = "piece") \
    COLUMN(label, COLUMN_TEXT, "The train number, or another name for the job.")

/* The formulas are fields of Outage. */
#define OUTAGE_COLUMNS(COLUMN, FORMULA) \
    COLUMN(element, COLUMN_LIST, "What goes out of service.", .names = "boolean group bunker") \
    FORMULA(at, COLUMN_TIME, "When the first outage begins.", .reads = READS_TIMING) \
    FORMULA(every, COLUMN_DURATION, "The time from the start of one outage to the start of the next.", \
        .reads = READS_TIMING, .not_negative = true) \
    FORMULA(uptime, COLUMN_DURATION, "The time from the end of one outage to the start of the next.", \
        .reads = READS_TIMING, .not_negative = true) \
    FORMULA(runtime, COLUMN_DURATION, "The working time after which a member fails.", \
        .reads = READS_TIMING, .not_negative = true) \
    FORMULA(duration, COLUMN_DURATION, "How long each outage lasts.", .reads = READS_TIMING, \
        .not_negative = true) \
    COLUMN(effect, COLUMN_WORD, "Whether work that has started goes on, or stands still.", \
        .words = "finish pause", .otherwise = "finish") \
    COLUMN(each, COLUMN_FLAG, "Whether each member of a pool or group has its own outages.", \
        .otherwise = "no")

/* The formulas are fields of Image. */
#define INFORMATION_COLUMNS(COLUMN, FORMULA) \
    COLUMN(element, COLUMN_NEW_NAME, "The name of the image.", .names = "image") \
    FORMULA(source, COLUMN_NUMBER, "The real value: a formula that reads elements.", \
        .reads = READS_STATE | FORMULA_SOURCE) \
    COLUMN(reports, COLUMN_WORD, \
        "Whether a message holds the value, or its change since the last message.", \
        .words = "state change", .otherwise = "state") \
    FORMULA(every, COLUMN_DURATION, "The time between messages. If empty, one is sent at each change.", \
        .reads = READS_MESSAGE, .not_negative = true) \
    FORMULA(delay, COLUMN_DURATION, "How long a message takes to arrive.", \
        .otherwise = "0", .reads = READS_MESSAGE, .not_negative = true) \
    FORMULA(distortion, COLUMN_NUMBER, "The content of a message is multiplied by this.", \
        .otherwise = "1", .reads = READS_MESSAGE) \
    FORMULA(loss, COLUMN_PROBABILITY, "The chance that a message is lost.", \
        .otherwise = "0", .reads = READS_MESSAGE) \
    FORMULA(reconcile, COLUMN_NUMBER, "The image is set right when it is wrong by this much or more.", \
        .reads = READS_STATE)

/* The formulas are fields of Situation. */
#define SITUATION_COLUMNS(COLUMN, FORMULA) \
    COLUMN(control, COLUMN_NAME, "The multi-valued element that the decision sets.", .names = "multi") \
    COLUMN(situation, COLUMN_TEXT, "A name for the situation, which the figures use.") \
    FORMULA(when, COLUMN_CONDITION, "The row applies only while this holds.", .reads = READS_STATE) \
    COLUMN(after, COLUMN_LIST, "The row applies only if one of these operations ended last.", \
        .names = "operation") \
    COLUMN(decision, COLUMN_NAME, "The value that the control is ordered to take.", .names = "value") \
    FORMULA(delay, COLUMN_DURATION, "How long the order takes to arrive.", \
        .otherwise = "0", .reads = READS_MESSAGE, .not_negative = true) \
    FORMULA(loss, COLUMN_PROBABILITY, "The chance that the order is lost.", \
        .otherwise = "0", .reads = READS_MESSAGE) \
    FORMULA(error, COLUMN_PROBABILITY, "The chance that the order is received as another value.", \
        .otherwise = "0", .reads = READS_MESSAGE)

#define COMPONENT_COLUMNS(COLUMN, FORMULA) \
    COLUMN(component, COLUMN_NEW_NAME, "The name of the component. It may hold no dot.", \
        .names = "component") \
    COLUMN(folder, COLUMN_TEXT, \
        "The folder of its tables, such as `yard` or `../yard`. The path starts at the folder of this " \
        "file.") \
    COLUMN(set, COLUMN_ASSIGNMENTS, "Values for its parameters, as in `crews = 3`.", .names = "parameter") \
    COLUMN(connect, COLUMN_ASSIGNMENTS, "Items of the form `name in the component = name in this model`.", \
        .names = "operation parameter boolean group bunker multi image piece")

#define OBSERVED_COLUMNS(COLUMN, FORMULA) \
    COLUMN(figure, COLUMN_TEXT, \
        "A figure, such as `unload.wait_mean`. For a train, an operation and then `.ready`, `.start` or " \
        "`.end`.") \
    COLUMN(train, COLUMN_TEXT, "The label of the train that was timed. It is empty for a figure.") \
    COLUMN(place, COLUMN_NAME, "Where the train then was, if the operation serves several places.", \
        .names = "track boundary group boolean") \
    COLUMN(value, COLUMN_NUMBER, "The measured figure, or the train's actual time.", \
        .reads = FORMULA_LITERAL) \
    COLUMN(planned, COLUMN_TIME, "The train's time in the timetable, from which its lateness counts.", \
        .reads = FORMULA_LITERAL) \
    COLUMN(tolerance, COLUMN_NUMBER, \
        "A difference that does not matter, such as `2min` or `5%`. If empty, only rounding is allowed " \
        "for.", .reads = FORMULA_LITERAL)

/* clang-format on */

#endif
