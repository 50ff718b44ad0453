#!/bin/sh
# Fails if an include points up this list of folders, or if the program reaches past the public headers.
# Folders on one line are one subject and may include each other. A folder that is not listed fails too.
order='
data/base
data/random
data/schema
data/workbook
data/table
data/component
data/formula
data/example
data/store
data/import
data/import/gtfs
data/import/osm
data/import/network
elements
elements/track
operations/model
operations/record
operations/engine operations/movement
operations/lowering
operations/events
control/situation
control/dispatch
control/deadlock
control/figures
control control/timetable
control/check
optimize/observed
optimize/parallel
optimize/estimate
optimize/warnings
optimize/experiment
optimize/study
optimize/validate
optimize/fit
optimize/space
optimize/remedies
optimize/surrogate
optimize/search
optimize/plan
istra/include
istra/workbook
istra/report istra/api
istra/edit
istra/cli istra/cli/commands istra/cli/print
'
grep -rnE --include='*.[ch]' '^#include ".*/' data elements operations control optimize istra |
    ORDER=$order awk -F'[:"]' '
    function folder(path) { sub("/[^/]*$", "", path); return path }
    BEGIN {
        lines = split(ENVIRON["ORDER"], line, "\n")
        for (i = 1; i <= lines; i++)
            for (j = split(line[i], names, " "); j > 0; j--)
                rank[names[j]] = i
    }
    {
        from = folder($1); to = folder($4); fault = ""
        if (!(from in rank) || !(to in rank)) fault = "list both folders in tests/layers.sh"
        else if (rank[to] > rank[from]) fault = "this include points up the list of folders"
        else if (from ~ "^istra/(cli|edit)" && to !~ "^istra/(cli|edit)" && to != "istra/include") fault = "use the public API"
        if (fault) { print $1 ":" $2 ": " $4 ": " fault; status = 1 }
    }
    END { exit status }'
