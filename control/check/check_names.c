#include "control/check/check_names.h"

#include "operations/model/call_values.h"
#include "operations/model/named_items.h"

NameCheck name_check_open(Arena *arena, const ModelSpec *spec, Diagnostics *diagnostics)
{
    const NameCheck check = {spec,
                             arena,
                             {diagnostics, .rest = "names in the timetable are unknown"},
                             ARENA_NEW(arena, bool, spec->text_count),
                             ARENA_NEW(arena, bool, spec->text_count)};
    for (int i = 0; i < spec->arrival_count; i++)
        check.is_label[spec->arrivals[i].label] = true;
    return check;
}

void name_check_close(NameCheck *check)
{
    warning_list_close(&check->doubts);
}

/* The number of the cohort's text, where 0 is an empty cell; or -1 if that is not known. */
static int text_of(const NameCheck *check, const Cohort *cohort, int attribute)
{
    const Range text = cohort->attributes[attribute];
    return range_is_point(text) && text.low >= 0 && text.low < check->spec->text_count ? (int)text.low : -1;
}

/* The cell of the cohort's row, unless a `set` has replaced its text. */
static Place place_of(const NameCheck *check, const Cohort *cohort, int attribute, Place otherwise)
{
    const Arrival *row = &check->spec->arrivals[cohort->row];
    const double text = cohort->attributes[attribute].low;
    const Place in_calls = call_values_place(check->spec, row, attribute,
                                             (int)cohort->attributes[check->spec->itineraries.reached].low);
    if (in_calls.file)
        return in_calls;
    for (const Assignment *it = row->attributes; it < row->attributes + row->attribute_count; it++)
        if (it->attribute == attribute)
            return it->value.value == text ? it->value.body->cell.place : otherwise;
    return text == 0 ? (Place){row->place.file, row->place.line, check->spec->attributes[attribute]->name}
                     : otherwise;
}

static const char *suggest_element(const NameCheck *check, const char *wanted, bool bunker)
{
    const Elements *elements = &check->spec->elements;
    Suggestion suggestion = {.wanted = wanted};
    for (const Element *it = elements->items; it < elements->items + elements->count; it++)
        if (bunker ? it->kind == ELEMENT_BUNKER : it->places.count > 0)
            suggestion_offer(&suggestion, it->name);
    return suggestion_text(check->arena, &suggestion);
}

/* A row sends its trains to a next call, and they have none. */
static void report_no_call(NameCheck *check, const Visit *visit)
{
    const Arrival *row = &check->spec->arrivals[visit->cohort->row];
    const Itinerary *train = row->itinerary < 0 ? NULL : &check->spec->itineraries.items[row->itinerary];
    if (train)
        diagnose_error(check->doubts.diagnostics, row_cell(train->calls[train->count - 1].row, "train").place,
                       "\"%s\" has no call after this one, but \"%s\" takes it to `next_place`",
                       check->spec->texts[train->label], visit->operation->name);
    else
        diagnose_error(check->doubts.diagnostics, (Place){row->place.file, row->place.line, "label"},
                       "names no train of calls.csv, but \"%s\" takes it to `next_place`",
                       visit->operation->name);
}

static void check_reference(NameCheck *check, const Visit *visit, const Reference *reference, bool bunker,
                            bool sure)
{
    const int text = reference->attribute < 0 ? -1 : text_of(check, visit->cohort, reference->attribute);
    if (text < 0 || check->reported[text] || (text == 0 && !sure))
        return;
    const int element = reference->by_text[text];
    const Element *named = element < 0 ? NULL : &check->spec->elements.items[element];
    if (named && (bunker || named->piece >= 0 || named->kind == ELEMENT_GROUP))
        return;
    check->reported[text] = true;
    const CallColumn *calls = check->spec->itineraries.columns;
    if (!text && calls && reference->attribute == calls[CALL_TARGET].next && check->doubts.diagnostics) {
        report_no_call(check, visit);
        return;
    }
    const char *noun = bunker ? "bunker" : "place in the layout", *name = check->spec->texts[text];
    const char *words =
        text ? arena_printf(check->arena, "\"%s\" is no %s, but \"%s\" needs one here%s", name, noun,
                            visit->operation->name,
                            check->doubts.count < WARNINGS_OF_A_KIND ? suggest_element(check, name, bunker)
                                                                     : "")
             : arena_printf(check->arena, "is empty, but \"%s\" needs the name of a %s here",
                            visit->operation->name, noun);
    const Place place = place_of(check, visit->cohort, reference->attribute, reference->cell.place);
    if (sure && check->doubts.diagnostics)
        diagnose_error(check->doubts.diagnostics, place, "%s", words);
    else
        warning_list_add(&check->doubts, place, "%s", words);
}

static void check_named(NameCheck *check, const Visit *visit, const NamedItem *item)
{
    const int text = text_of(check, visit->cohort, item->reference.attribute);
    if (text <= 0 || check->reported[text] ||
        named_item_fits(&check->spec->elements, item, item->reference.by_text[text]))
        return;
    check->reported[text] = true;
    warning_list_add(&check->doubts,
                     place_of(check, visit->cohort, item->reference.attribute, item->reference.cell.place),
                     "\"%s\" is no %s, but \"%s\" needs one here", check->spec->texts[text],
                     named_item_noun(item), visit->operation->name);
}

/* A program may still bring that train, so this is no error. */
static void check_partner(NameCheck *check, const Visit *visit, const Rendezvous *rendezvous)
{
    for (const Match *match = rendezvous->matches; match < rendezvous->matches + rendezvous->match_count;
         match++) {
        const bool names_train = match->theirs == MATCH_LABEL && match->mine != MATCH_LABEL;
        const int text = names_train ? text_of(check, visit->cohort, match->mine) : -1;
        if (text <= 0 || check->is_label[text] || check->reported[text])
            continue;
        check->reported[text] = true;
        warning_list_add(&check->doubts, place_of(check, visit->cohort, match->mine, rendezvous->place),
                         "no row has the label \"%s\", so \"%s\" waits for a train that never comes",
                         check->spec->texts[text], visit->operation->name);
    }
}

void name_check_visit(NameCheck *check, const Visit *visit)
{
    const Operation *operation = visit->operation;
    const RangeScope scope = {.attributes = visit->cohort->attributes};
    bool first = !visit->cohort->uncertain;
    for (int i = 0; i < operation->variant_count; i++) {
        const Variant *variant = &operation->variants[i];
        if (visit->obstacles[i].kind)
            continue;
        const bool sure = first && (!formula_given(&variant->when) ||
                                    range_must_hold(formula_range(&variant->when, &scope)));
        first = false;
        for (const Transfer *t = variant->transfers; t < variant->transfers + variant->transfer_count; t++)
            if (t->kind != TRANSFER_GAIN && t->kind != TRANSFER_DROP)
                check_reference(check, visit, &t->bunker, true, sure);
        if (variant->move && variant->move->light && !variant->move->from.here)
            check_reference(check, visit, &variant->move->from.place, false, sure);
        if (variant->move && !variant->move->to.here)
            check_reference(check, visit, &variant->move->to.place, false, sure);
        for (int n = 0; n < variant->named_count; n++)
            check_named(check, visit, &variant->named[n]);
        if (variant->rendezvous)
            check_partner(check, visit, variant->rendezvous);
    }
}
