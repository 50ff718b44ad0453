/* The columns of calls.csv. column.h explains the form of a list. The formulas are fields of Call. */
#ifndef DATA_SCHEMA_CALL_COLUMNS_H
#define DATA_SCHEMA_CALL_COLUMNS_H

#include "data/schema/column.h"

/* clang-format off */

#define CALL_COLUMNS(COLUMN, FORMULA) \
    COLUMN(train, COLUMN_TEXT, "The train number, as in the `label` of `arrivals.csv`.") \
    COLUMN(place, COLUMN_NAME, "Where it calls: a track, a boundary, or a group such as a station's tracks.", \
        .names = "track boundary group boolean") \
    FORMULA(arrival, COLUMN_TIME, "When it is planned to arrive. If empty, the same as `departure`.") \
    FORMULA(departure, COLUMN_TIME, "When it is planned to leave. If empty, the same as `arrival`.") \
    COLUMN(platform, COLUMN_LIST, \
        "The tracks that it may use there, in order of preference. If empty, any of the place.", \
        .names = "track group") \
    FORMULA(dwell, COLUMN_DURATION, "The least time that it stands. If empty, the whole planned stop.", \
        .reads = READS_RANDOM, .not_negative = true) \
    COLUMN(pass, COLUMN_FLAG, "Whether it runs through, and does not wait for its time.", .otherwise = "no")

/* clang-format on */

#endif
