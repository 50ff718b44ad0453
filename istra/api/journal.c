#include "istra/api/journal.h"

#include <glib.h>
#include <string.h>

/* The public bits are fixed, while the engine may add or reorder its kinds. A kind that is not listed here is
 * never shown to the caller. */
static const IstraEventKind PUBLIC_KINDS[] = {
    [TRACE_ARRIVE] = ISTRA_ARRIVE,   [TRACE_REACH] = ISTRA_REACH,         [TRACE_BLAME] = ISTRA_WAIT,
    [TRACE_START] = ISTRA_START,     [TRACE_RESUME] = ISTRA_RESUME,       [TRACE_END] = ISTRA_END,
    [TRACE_TIMEOUT] = ISTRA_TIMEOUT, [TRACE_OCCUPY] = ISTRA_OCCUPY,       [TRACE_LEAVE] = ISTRA_LEAVE,
    [TRACE_VACATE] = ISTRA_VACATE,   [TRACE_OUTAGE] = ISTRA_OUTAGE,       [TRACE_LEVEL] = ISTRA_LEVEL,
    [TRACE_IMAGE] = ISTRA_BELIEF,    [TRACE_SITUATION] = ISTRA_SITUATION, [TRACE_DECISION] = ISTRA_DECISION,
};

/* The kinds that name an operation, that describe a job, and that are about one element. */
enum {
    AT_OPERATION =
        ISTRA_REACH | ISTRA_WAIT | ISTRA_START | ISTRA_RESUME | ISTRA_END | ISTRA_TIMEOUT | ISTRA_OCCUPY,
    OF_JOB = ISTRA_ARRIVE | AT_OPERATION | ISTRA_LEAVE,
    OF_ELEMENT = ISTRA_OCCUPY | ISTRA_VACATE | ISTRA_OUTAGE | ISTRA_LEVEL | ISTRA_BELIEF | ISTRA_SITUATION |
                 ISTRA_DECISION,
};

/* The engine's bits for these public ones. */
static unsigned trace_bits(unsigned events)
{
    unsigned bits = 0;
    for (size_t kind = 0; kind < G_N_ELEMENTS(PUBLIC_KINDS); kind++)
        bits |= events & PUBLIC_KINDS[kind] ? 1U << kind : 0;
    return bits;
}

/* One allocation holds the event, then its attributes, and then its texts. */
typedef struct QueuedEvent {
    struct QueuedEvent *next;
    IstraEvent event;
    IstraAttribute attributes[];
} QueuedEvent;

struct Journal {
    const Design *design;
    unsigned events;
    QueuedEvent *first, *last, *read;
    GString *elements;
    GHashTable *occupied; /* by job: what its running operation took at the start */
};

void journal_append_member(GString *text, const Elements *elements, int element, int member)
{
    const Element *owner = &elements->items[element];
    g_string_append(text->len ? g_string_append(text, "; ") : text, owner->name);
    if (member >= 0 && owner->kind == ELEMENT_BOOLEAN && formula_given(&owner->given.count))
        g_string_append_printf(text, "#%d", member - owner->first_member + 1);
}

static void name_elements(Journal *journal, const TraceEvent *trace)
{
    const Elements *elements = &journal->design->spec.elements;
    GString *text = g_string_truncate(journal->elements, 0);
    void *job = GSIZE_TO_POINTER(trace->job); /* NOLINT(performance-no-int-to-ptr): a key */
    const char *occupied;
    switch (trace->kind) {
    case TRACE_BLAME:
        for (int i = 0; i < trace->count; i++)
            journal_append_member(text, elements, trace->items[i], -1);
        break;
    case TRACE_START:
        for (int i = 0; i < trace->count; i++)
            journal_append_member(text, elements, elements_owner_of(elements, trace->items[i]),
                                  trace->items[i]);
        if (journal->events & ISTRA_END && text->len)
            g_hash_table_insert(journal->occupied, job, g_strdup(text->str));
        break;
    case TRACE_END:
        if ((occupied = g_hash_table_lookup(journal->occupied, job))) {
            g_string_assign(text, occupied);
            g_hash_table_remove(journal->occupied, job);
        }
        break;
    default:
        if (PUBLIC_KINDS[trace->kind] & OF_ELEMENT)
            journal_append_member(text, elements, trace->element, trace->member);
    }
}

static const char *value_text(const Design *design, const TraceEvent *trace)
{
    const int index = PUBLIC_KINDS[trace->kind] & (ISTRA_SITUATION | ISTRA_DECISION) ? (int)trace->value : -1;
    if (index < 0)
        return "";
    if (trace->kind == TRACE_SITUATION)
        return design->controls.situations[index].name;
    return design->spec.elements.items[trace->element].value_names[index];
}

static void describe_job(IstraJob *job, IstraAttribute *attributes, const ModelSpec *spec,
                         const TraceEvent *trace)
{
    job->flow = trace->flow >= 0 ? spec->flows[trace->flow] : "";
    if (trace->piece >= 0)
        job->place = spec->layout.pieces[trace->piece].name;
    job->planned = trace->planned;
    job->key = trace->key;
    job->attributes = attributes;
    for (int i = 0; i < job->attribute_count; i++) {
        const double value = trace->attributes[i];
        const bool is_text = spec->attributes[i]->is_text && value >= 0 && value <= spec->text_count;
        attributes[i] =
            (IstraAttribute){spec->attributes[i]->name, value, is_text ? spec->texts[(int)value] : NULL};
    }
}

static QueuedEvent *entry_new(const Journal *journal, const TraceEvent *trace)
{
    const ModelSpec *spec = &journal->design->spec;
    const IstraEventKind kind = PUBLIC_KINDS[trace->kind];
    const bool of_job = kind & OF_JOB;
    const bool at_operation = kind & AT_OPERATION;
    const int attributes = of_job && trace->attributes ? spec->attribute_count : 0;
    const char *label = of_job && trace->label ? trace->label : "";
    QueuedEvent *entry = g_malloc(sizeof *entry + (size_t)attributes * sizeof(IstraAttribute) +
                                  strlen(label) + journal->elements->len + 2);
    char *label_copy = (char *)&entry->attributes[attributes], *elements = g_stpcpy(label_copy, label) + 1;
    g_stpcpy(elements, journal->elements->str);
    entry->next = NULL;
    entry->event =
        (IstraEvent){.kind = kind,
                     .time = trace->time,
                     .job = {"", label_copy, "", .number = trace->job, .attribute_count = attributes},
                     .operation = at_operation ? spec->operations.items[trace->operation].name : "",
                     .elements = elements,
                     .text = value_text(journal->design, trace),
                     .ready = trace->ready,
                     .start = trace->start,
                     .value = trace->kind == TRACE_LEAVE ? trace->lost : trace->value,
                     .truth = trace->truth};
    if (of_job)
        describe_job(&entry->event.job, entry->attributes, spec, trace);
    return entry;
}

static void note(void *context, const TraceEvent *trace)
{
    Journal *journal = context;
    name_elements(journal, trace);
    if (!(journal->events & PUBLIC_KINDS[trace->kind]))
        return;
    QueuedEvent *entry = entry_new(journal, trace);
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
    run_observe(run, trace_bits(journal->events | (events & ISTRA_END ? ISTRA_START : 0)), note, journal);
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
