#include "control/check/check_timetable.h"

#include "control/check/warning_list.h"
#include "data/formula/range.h"
#include "operations/model/arrival_plan.h"
#include "operations/model/time_scale.h"

#include <glib.h>
#include <string.h>

static bool is_series(const Arrival *row)
{
    return formula_given(&row->every) && row->count > 1;
}

/* A row time means its next occurrence, so one that has only just passed costs nearly a day. */
static void check_row_time(Arena *arena, const ModelSpec *spec, int index, const Formula *time,
                           WarningList *list)
{
    const Arrival *row = &spec->arrivals[index];
    const double day = clock_day(&spec->clock), ahead = time->value - fmod(row->at.value, day);
    if (time->shape != SHAPE_CONSTANT || row->at.shape != SHAPE_CONSTANT || time->value <= 0 ||
        time->value >= day)
        return;
    const Cell cell = time->body->cell;
    if (ahead < -FORMULA_EPSILON && ahead > -day / 24 && row->repeat % spec->clock.day == 0)
        warning_list_add(
            list, cell.place,
            "%s is %s before the `at` of %s, so it means the next day; if that is right, write 1d %s, "
            "and if the train is late, give its planned time as `at` and the rest as `lateness`",
            cell.text, time_words(arena, &spec->clock, -ahead), arrival_words(arena, spec, index), cell.text);
    else if (is_series(row) && row->every.shape == SHAPE_CONSTANT && ahead >= 0 && ahead < row->every.value &&
             row->every.value < day / 2)
        warning_list_add(
            list, cell.place,
            "only the first job of this row comes before %s, and the others wait for that time on "
            "the next day; to give each its own time, write planned + %s",
            cell.text, time_words(arena, &spec->clock, ahead));
}

static void check_row_times(Arena *arena, const ModelSpec *spec, Diagnostics *diagnostics)
{
    WarningList list = {diagnostics, .rest = "times fall on the next day"};
    for (int i = 0; i < spec->arrival_count; i++) {
        const Arrival *row = &spec->arrivals[i];
        for (const Assignment *it = row->attributes; it < row->attributes + row->attribute_count; it++)
            if (spec->time_scale->row_times[it->attribute] == it->attribute)
                check_row_time(arena, spec, i, &it->value, &list);
    }
    warning_list_close(&list);
}

static void check_rounds(const ModelSpec *spec, Diagnostics *diagnostics)
{
    WarningList list = {diagnostics, .rest = "rows bring other jobs than they seem to"};
    for (const Arrival *row = spec->arrivals; row < spec->arrivals + spec->arrival_count; row++) {
        if (row->hours.count && !formula_given(&row->every))
            warning_list_add(&list, (Place){row->place.file, row->place.line, "hours"},
                             "has no effect, since `hours` only says which time counts towards `every`");
        const double fitting = arrival_jobs_fitting(row, &spec->clock);
        if (fitting < row->count && isfinite(row->count) && !formula_reads_parameter(&row->every))
            warning_list_add(
                &list, (Place){row->place.file, row->place.line, "count"},
                "only %.10g of these %.10g jobs fit into one `repeat`, and the others never come", fitting,
                row->count);
    }
    warning_list_close(&list);
}

/* `due = 30` is 0:30, although it reads like 30 minutes after the arrival. */
static void check_lengths_as_times(const Design *design, Diagnostics *diagnostics)
{
    const ModelSpec *spec = &design->spec;
    double latest = 0;
    for (const Arrival *row = spec->arrivals; row < spec->arrivals + spec->arrival_count; row++)
        latest = fmax(latest, isinf(row->count) || row->repeat ? design->horizon : row->at.value);
    WarningList list = {diagnostics, .rest = "lengths of time stand for times of day"};
    for (int i = 0; i < 2 * spec->operations.count; i++) {
        const Formula *time =
            i % 2 ? &spec->operations.items[i / 2].due : &spec->operations.items[i / 2].earliest;
        if (time->shape != SHAPE_CONSTANT || strchr(time->body->cell.text, ':') ||
            formula_reads_parameter(time))
            continue;
        if (time->value > 0 && time->value <= clock_day(&spec->clock) / 8 && latest > 2 * time->value)
            warning_list_add(&list, time->body->cell.place,
                             "%s counts from midnight; to count from the job's arrival, write planned + %s",
                             time->body->cell.text, time->body->cell.text);
    }
    warning_list_close(&list);
}

static void check_distortions(const ModelSpec *spec, Diagnostics *diagnostics)
{
    WarningList list = {diagnostics, .rest = "distortions shrink their messages"};
    for (const Image *image = spec->images; image < spec->images + spec->image_count; image++) {
        const Range mean = formula_range(&image->distortion, &(RangeScope){.random = RANDOM_AS_MEAN});
        if (formula_given(&image->distortion) && mean.high <= 0.25)
            warning_list_add(&list, image->distortion.body->cell.place,
                             "each message is multiplied by this, which is %.3g on average; for an error of "
                             "about 10%%, write normal(1; 10%%)",
                             mean.high);
    }
    warning_list_close(&list);
}

/* A dwell of `30` or `0:30` is half an hour, although its writer may have meant seconds. */
static void check_dwells(Arena *arena, const ModelSpec *spec, Diagnostics *diagnostics)
{
    const Itineraries *all = &spec->itineraries;
    const double ten_minutes = 600 / spec->clock.unit_seconds;
    WarningList list = {diagnostics, .rest = "least dwells are far longer than their planned stops"};
    for (const Itinerary *train = all->items; train < all->items + all->count; train++) {
        for (const Call *call = train->calls + 1; call < train->calls + train->count - 1; call++) {
            const double stop = clock_time(&spec->clock, call->departs - call->arrives);
            if (call->dwell.shape == SHAPE_CONSTANT && formula_given(&call->departure) && !call->pass &&
                !formula_reads_parameter(&call->dwell) && call->dwell.value >= stop + ten_minutes)
                warning_list_add(&list, call->dwell.body->cell.place,
                                 "%s means %s, but the planned stop is only %s; write seconds as in 30s",
                                 call->dwell.body->cell.text,
                                 time_words(arena, &spec->clock, call->dwell.value),
                                 time_words(arena, &spec->clock, stop));
        }
    }
    warning_list_close(&list);
}

/* Railways give these in seconds, and a bare number is usually in minutes. */
static void check_interlocking_times(Arena *arena, const Design *design, Diagnostics *diagnostics)
{
    const Settings *settings = design->model->settings;
    const MoveSettings *bound = design->spec.move_settings;
    const Formula *const cells[] = {&settings->route_setup, &settings->route_release};
    const double values[] = {bound->route_setup, bound->route_release};
    for (size_t i = 0; diagnostics && i < G_N_ELEMENTS(cells); i++) {
        const Cell cell = formula_given(cells[i]) ? cells[i]->body->cell : (Cell){.text = ""};
        if (values[i] * design->spec.clock.unit_seconds >= 180 && cell_given(cell) &&
            !cell.text[strspn(cell.text, "0123456789:")])
            diagnose_warning(diagnostics, cell.place, "%s means %s here; write seconds as in 12s", cell.text,
                             time_words(arena, &design->spec.clock, values[i]));
    }
}

void check_timetable(Arena *arena, const Design *design, Diagnostics *diagnostics)
{
    check_row_times(arena, &design->spec, diagnostics);
    check_rounds(&design->spec, diagnostics);
    check_lengths_as_times(design, diagnostics);
    check_distortions(&design->spec, diagnostics);
    check_dwells(arena, &design->spec, diagnostics);
    check_interlocking_times(arena, design, diagnostics);
}
