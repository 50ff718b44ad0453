#include "control/timetable/row_paths.h"

#include "control/timetable/solo.h"

/* A job that takes no piece is left out, unless it makes one that does. A job is made after its maker. */
static void keep_family(FamilyPath *first, const Solo *solo, TrainPath path, const ModelSpec *spec,
                        Guard *guard)
{
    const SoloJobs jobs = solo_jobs(solo);
    FamilyPath *all = GUARD_NEW(guard, FamilyPath, jobs.count + 1);
    const Blocking *end = path.items + path.count;
    for (const Blocking *it = path.items; it < end; it++)
        all[it->job].path.count += spec->elements.items[it->element].piece >= 0;
    for (int i = 0; i < jobs.count; i++) {
        const int count = all[i].path.count;
        all[i].path = (TrainPath){.items = GUARD_NEW(guard, Blocking, count),
                                  .origin = jobs.items[i].origin,
                                  .last = jobs.items[i].last};
        all[i].operation = jobs.items[i].operation;
    }
    for (const Blocking *it = path.items; it < end; it++)
        if (spec->elements.items[it->element].piece >= 0)
            all[it->job].path.items[all[it->job].path.count++] = *it;
    for (int i = jobs.count - 1; i > 0; i--) {
        if (jobs.items[i].maker < 0 || !(all[i].path.count || all[i].offspring))
            continue;
        FamilyPath *kept = GUARD_NEW(guard, FamilyPath, 1), *maker = &all[jobs.items[i].maker];
        *kept = all[i];
        kept->sibling = maker->offspring;
        maker->offspring = kept;
    }
    *first = all[0];
    guard_release(all);
}

/* A row that lacked a stand-in is run again when there is one, which may leave a train for yet another. */
const FamilyPath *row_paths(const Design *design, Guard *guard)
{
    const ModelSpec *spec = &design->spec;
    FamilyPath *paths = GUARD_NEW(guard, FamilyPath, spec->arrival_count);
    uint64_t *lacking = GUARD_NEW(guard, uint64_t, spec->arrival_count);
    Solo *solo = solo_new(design);
    if (!solo)
        guard_fail(guard, NOWHERE, "there is not enough memory to find the paths of the trains");
    for (bool first = true; first || solo_admit_stand_ins(solo); first = false) {
        for (int row = 0; row < spec->arrival_count; row++) {
            if (!first && !(lacking[row] && solo_has_stand_in(solo, lacking[row])))
                continue;
            const SoloTrain train = {
                .row = row, .planned = solo_typical_time(spec, row), .span = 2 * spec->clock.day};
            keep_family(&paths[row], solo, solo_run(solo, &train, NULL), spec, guard);
            lacking[row] = solo_note_stands(solo);
        }
    }
    solo_free(solo);
    guard_release(lacking);
    return paths;
}
