/* The columns of plan.csv. column.h explains the form of a list. */
#ifndef DATA_SCHEMA_PLAN_COLUMNS_H
#define DATA_SCHEMA_PLAN_COLUMNS_H

#include "data/schema/column.h"

/* clang-format off */
#define PLAN_COLUMNS(COLUMN, FORMULA) \
    COLUMN(train, COLUMN_TEXT, "The train number, as in the `label` of `arrivals.csv`. For trains with no label, their flow.") \
    COLUMN(operation, COLUMN_NAME, "The operation at which the row applies.", .names = "operation") \
    COLUMN(call, COLUMN_TEXT, \
        "For a train of `calls.csv`, the place where it is when it reaches the operation. If empty, every call.") \
    COLUMN(variant, COLUMN_AMOUNT, "The only variant that the train takes. The operation's first row is 1.", \
        .reads = FORMULA_LITERAL) \
    COLUMN(track, COLUMN_LIST, "The tracks to which it may move, in order of preference.", \
        .names = "track boundary group") \
    COLUMN(via, COLUMN_LIST, "Pieces that its route must pass, in this order. They replace the operation's own `via`.", \
        .names = "piece") \
    COLUMN(gives_way_to, COLUMN_TEXT, "Another train, which goes first.") \
    COLUMN(gives_way_at, COLUMN_NAME, \
        "The operation that the other train must have started. If empty, the same operation.", \
        .names = "operation") \
    COLUMN(gives_way_call, COLUMN_TEXT, \
        "The call at which the other train must have started it. If empty, the place in `call`, or else any.") \
    COLUMN(hold, COLUMN_DURATION, \
        "How long the train is held once it is ready. With `gives_way_to`, the longest that it is held.")
/* clang-format on */

#endif
