#include "istra/journal.h"

#include <glib.h>
#include <string.h>

_Static_assert(ISTRA_END == 1 << HAPPENING_END && ISTRA_LEAVE == 1 << HAPPENING_LEAVE &&
                   ISTRA_DECISION == 1 << HAPPENING_DECISION,
               "an event's kind is its happening's bit");

/* One block: the event, its attributes, then its texts. */
typedef struct Entry {
    struct Entry *next;
    IstraEvent event;
    IstraAttribute attributes[];
} Entry;

struct Journal {
    const Design *design;
    unsigned events;
    Entry *first, *last, *read;
    GString *elements;
    GHashTable *occupied; /* by job: what its running operation took at the start */
};

static void append_member(GString *text, const Elements *elements, int element, int member)
{
    const Element *owner = &elements->items[element];
    g_string_append(text->len ? g_string_append(text, "; ") : text, owner->name);
    if (member >= 0 && owner->kind == ELEMENT_BOOLEAN && formula_given(&owner->given.count))
        g_string_append_printf(text, "#%d", member - owner->first_member + 1);
}

static void name_elements(Journal *journal, const Happening *happening)
{
    const Elements *elements = &journal->design->station.elements;
    GString *text = g_string_truncate(journal->elements, 0);
    void *job = GSIZE_TO_POINTER(happening->job); /* NOLINT(performance-no-int-to-ptr): a key */
    const char *occupied;
    switch (happening->kind) {
    case HAPPENING_BLAME:
        for (int i = 0; i < happening->count; i++)
            append_member(text, elements, happening->items[i], -1);
        break;
    case HAPPENING_START:
        for (int i = 0; i < happening->count; i++)
            append_member(text, elements, elements_owner_of(elements, happening->items[i]),
                          happening->items[i]);
        if (journal->events & ISTRA_END && text->len)
            g_hash_table_insert(journal->occupied, job, g_strdup(text->str));
        break;
    case HAPPENING_END:
        if ((occupied = g_hash_table_lookup(journal->occupied, job))) {
            g_string_assign(text, occupied);
            g_hash_table_remove(journal->occupied, job);
        }
        break;
    default:
        if (happening->kind == HAPPENING_OCCUPY || happening->kind >= HAPPENING_VACATE)
            append_member(text, elements, happening->element, happening->member);
    }
}

static const char *value_text(const Design *design, const Happening *happening)
{
    const int index = happening->kind >= HAPPENING_SITUATION ? (int)happening->value : -1;
    if (index < 0)
        return "";
    if (happening->kind == HAPPENING_SITUATION)
        return design->controls.situations[index].name;
    return design->station.elements.items[happening->element].value_names[index];
}

static void describe_job(IstraJob *job, IstraAttribute *attributes, const Station *station,
                         const Happening *happening)
{
    job->flow = happening->flow >= 0 ? station->flows[happening->flow] : "";
    if (happening->piece >= 0)
        job->place = station->layout.pieces[happening->piece].name;
    job->planned = happening->planned;
    job->key = happening->key;
    job->attributes = attributes;
    for (int i = 0; i < job->attribute_count; i++) {
        const double value = happening->attributes[i];
        const bool is_text = station->attributes[i]->is_text && value >= 0 && value <= station->text_count;
        attributes[i] = (IstraAttribute){station->attributes[i]->name, value,
                                         is_text ? station->texts[(int)value] : NULL};
    }
}

static Entry *entry_new(const Journal *journal, const Happening *happening)
{
    const Station *station = &journal->design->station;
    const bool of_job = happening->kind <= HAPPENING_LEAVE;
    const bool at_operation = happening->kind > HAPPENING_ARRIVE && happening->kind < HAPPENING_LEAVE;
    const int attributes = of_job && happening->attributes ? station->attribute_count : 0;
    const char *label = of_job && happening->label ? happening->label : "";
    Entry *entry = g_malloc(sizeof *entry + (size_t)attributes * sizeof(IstraAttribute) + strlen(label) +
                            journal->elements->len + 2);
    char *label_copy = (char *)&entry->attributes[attributes], *elements = g_stpcpy(label_copy, label) + 1;
    g_stpcpy(elements, journal->elements->str);
    entry->next = NULL;
    entry->event =
        (IstraEvent){.kind = (IstraEventKind)(1 << happening->kind),
                     .time = happening->time,
                     .job = {"", label_copy, "", .number = happening->job, .attribute_count = attributes},
                     .operation = at_operation ? station->operations.items[happening->operation].name : "",
                     .elements = elements,
                     .text = value_text(journal->design, happening),
                     .ready = happening->ready,
                     .start = happening->start,
                     .value = happening->kind == HAPPENING_LEAVE ? happening->lost : happening->value,
                     .truth = happening->truth};
    if (of_job)
        describe_job(&entry->event.job, entry->attributes, station, happening);
    return entry;
}

static void note(void *context, const Happening *happening)
{
    Journal *journal = context;
    name_elements(journal, happening);
    if (!(journal->events >> happening->kind & 1))
        return;
    Entry *entry = entry_new(journal, happening);
    *(journal->first ? &journal->last->next : &journal->first) = entry;
    journal->last = entry;
}

Journal *journal_new(const Design *design, Run *run, unsigned events)
{
    Journal *journal = g_new(Journal, 1);
    *journal = (Journal){.design = design,
                         .events = events & ISTRA_EVERY_EVENT,
                         .elements = g_string_new(NULL),
                         .occupied = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    if (journal->events)
        run_observe(run, journal->events | (events & ISTRA_END ? ISTRA_START : 0), note, journal);
    return journal;
}

const IstraEvent *journal_next(Journal *journal)
{
    g_free(journal->read);
    journal->read = journal->first;
    if (!journal->read)
        return NULL;
    journal->first = journal->read->next;
    return &journal->read->event;
}

void journal_free(Journal *journal)
{
    if (!journal)
        return;
    while (journal_next(journal))
        continue;
    g_hash_table_unref(journal->occupied);
    g_string_free(journal->elements, TRUE);
    g_free(journal);
}
