#include "operations/lowering/parts.h"

JobSteps job_steps_select(Arena *arena, const JobStepOffer *offers)
{
    int count = 0;
    for (const JobStepOffer *offer = offers; offer->step; offer++)
        count += offer->needed;
    JobStep **steps = count ? ARENA_NEW(arena, JobStep *, count + 1) : NULL;
    for (int at = 0; at < count; offers++)
        if (offers->needed)
            steps[at++] = offers->step;
    return steps;
}

StartSteps start_steps_select(Arena *arena, const StartStepOffer *offers)
{
    int count = 0;
    for (const StartStepOffer *offer = offers; offer->step; offer++)
        count += offer->needed;
    StartStep **steps = count ? ARENA_NEW(arena, StartStep *, count + 1) : NULL;
    for (int at = 0; at < count; offers++)
        if (offers->needed)
            steps[at++] = offers->step;
    return steps;
}

static bool lies_in_area(const Elements *elements, int name)
{
    EACH_INDEX (part, elements->items[name].parts)
        if (elements->items[*part].area >= 0)
            return true;
    return false;
}

bool variant_relocates(const Variant *variant, const Elements *elements)
{
    if (!elements->area_count)
        return false;
    bool relocates = variant->rendezvous || variant->split_count || variant->named_count ||
                     (variant->move && !variant->move->light);
    for (int i = 0; i < variant->need_count; i++)
        relocates |= lies_in_area(elements, variant->needs[i].element);
    EACH_INDEX (name, variant->release)
        relocates |= lies_in_area(elements, *name);
    return relocates;
}

bool variant_may_time(const Variant *variant)
{
    bool any = variant->named_count;
    for (int i = 0; i < variant->need_count; i++)
        any |= formula_given(&variant->needs[i].span);
    return any;
}

bool variant_may_hold(const Variant *variant)
{
    bool any = variant->named_count;
    for (int i = 0; i < variant->need_count; i++)
        any |= variant->needs[i].hold;
    return any;
}
