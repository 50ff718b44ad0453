/* What the names in a formula stand for, and whether its cell may read them. */
#include "data/formula/choices.h"
#include "data/formula/local.h"
#include "data/formula/scan.h"
#include "data/table/date_cell.h"

enum {
    SYMBOL_OCCUPIABLE = SYMBOL_BOOLEAN | SYMBOL_GROUP | SYMBOL_BUNKER,
    SYMBOL_READABLE = SYMBOL_OCCUPIABLE | SYMBOL_PARAMETER | SYMBOL_MULTI | SYMBOL_IMAGE | SYMBOL_ATTRIBUTE,
};

static const char *why_forbidden(unsigned reads, unsigned allowed)
{
    const bool job = allowed & READS_ATTRIBUTE;
    if (allowed & FORMULA_LITERAL)
        return "this cell takes numbers only";
    if (!(allowed & READS_ANY))
        return "this cell is worked out before the run, from numbers and parameters only";
    if (reads & READS_MOVE)
        return "it is known only in the duration, the `for` times and the cost of a row with a move";
    if (reads & READS_DURATION)
        return "it is known only in the cost of an operation";
    if (reads & READS_STATE)
        return "this cell is worked out ahead of time and reads no element or queue; to act on the state, "
               "use `when`";
    if (reads & READS_RANDOM)
        return job ? "this cell is read again whenever the state changes; draw the value into an attribute "
                     "with "
                     "`set`, and use the attribute here"
                   : "this cell is read again whenever the state changes, so it can hold no random value";
    if (reads & (READS_NOW | READS_CLOCK) && allowed & READS_STATE && !(allowed & READS_RANDOM))
        return "this cell is read when the state changes, not as time passes; give an element `hours` and "
               "test "
               "free(element), or use `earliest`, or keep the time in an attribute with `set`";
    return reads & READS_CLOCK ? "this cell is worked out ahead of time"
                               : "it belongs to a job, and this cell has none";
}

void parser_permit(Parser *parser, unsigned reads, const char *what)
{
    if (reads & ~parser->allowed || parser->allowed & FORMULA_LITERAL)
        parser_refuse(parser, "\"%s\" cannot be used here: %s", what, why_forbidden(reads, parser->allowed));
}

static Cell name_cell(const Parser *parser, const Token *token)
{
    return cell_with(parser->cell, parser_text(parser, token, token));
}

static Node read_symbol(Parser *parser, Symbol *symbol)
{
    Node node = {.kind = NODE_STATE, .reads = READS_STATE, .index = 2 * symbol->change_id};
    if (symbol->kind == SYMBOL_PARAMETER)
        node = (Node){.kind = NODE_PARAMETER, .index = symbol->index, .has_parameter = true};
    else if (symbol->kind == SYMBOL_ATTRIBUTE)
        node = (Node){.kind = NODE_ATTRIBUTE, .reads = READS_ATTRIBUTE, .index = symbol->index};
    node.symbol = symbol;
    symbol->read = true;
    parser_permit(parser, node.reads, symbol->name);
    return node;
}

/* The name of several tokens, such as `track 5` or `up-line`, that the next one begins; NULL if there is
 * none. */
static const char *unbracketed_name(Parser *parser)
{
    const Token *first = parser->token;
    for (const Token *last = first + 1; last->kind != TOKEN_END && last < first + 8; last++) {
        const char *name = parser_text(parser, first, last);
        if (names_find(parser->loader, cell_with(parser->cell, name), SYMBOL_READABLE))
            return name;
    }
    return NULL;
}

static Node refuse_name(Parser *parser, Cell name)
{
    Loader *loader = parser->loader;
    const char *bare = text_excerpt(loader->arena, text_bare(loader->arena, name.text));
    const char *longer = unbracketed_name(parser);
    if (longer)
        return parser_give_up(parser, "a name that is not one word goes in brackets: [%s]", longer);
    if (names_find(loader, name, SYMBOL_BOUNDARY))
        return parser_refuse(parser, "\"%s\" is a boundary, which is never occupied and has no value", bare);
    if (names_find(loader, name, SYMBOL_OPERATION))
        return parser_refuse(parser, "\"%s\" is an operation; the jobs that wait for it are queue(%s)", bare,
                             name.text);
    if (names_find(loader, name, SYMBOL_SERIES))
        return parser_refuse(parser, "\"%s\" is a series; draw from it with empirical(%s)", bare, name.text);
    Suggestion suggestion = {.wanted = bare};
    names_suggest(loader, SYMBOL_READABLE, &suggestion);
    for (int i = 0; i < LOCAL_COUNT; i++) {
        if (LOCAL_WORDS[i].reads & parser->allowed)
            suggestion_offer(&suggestion, LOCAL_WORDS[i].word);
    }
    const Token *token = parser->token;
    const bool compared =
        token > parser->first && token[-1].kind == TOKEN_RELATION && token[-1].link & RELATION_EQUAL;
    const char *hint = suggestion_text(loader->arena, &suggestion);
    if (!*hint && compared)
        hint = arena_printf(loader->arena, " (a text goes in quotes: '%s')", bare);
    const char *nouns = parser->allowed & READS_ATTRIBUTE ? "parameter, element or attribute"
                        : parser->allowed & READS_STATE   ? "parameter or element"
                                                          : "parameter";
    return parser_refuse(parser, "no %s \"%s\"%s", nouns, bare, hint);
}

static bool is_equality(const Token *token)
{
    return token->kind == TOKEN_RELATION &&
           (token->link == RELATION_EQUAL || token->link == (RELATION_LESS | RELATION_GREATER));
}

/* It is the weekday of the job's `day`. In a cell that has no job, it is that of `clock`. */
static Node read_weekday(Parser *parser)
{
    const uint8_t reads =
        parser->allowed & READS_CLOCK && !(parser->allowed & READS_PLAN) ? READS_CLOCK : READS_PLAN;
    parser_permit(parser, reads, LOCAL_WORDS[LOCAL_WEEKDAY].word);
    parser->loader->calendar.weekly = true;
    parser->has_weekday = true;
    return (Node){.kind = NODE_LOCAL, .reads = reads, .index = LOCAL_WEEKDAY};
}

static Node read_name(Parser *parser)
{
    const Cell name = name_cell(parser, parser->token);
    Symbol *symbol = names_find(parser->loader, name, SYMBOL_READABLE);
    const bool alone = parser->token == parser->first && parser->token[1].kind == TOKEN_END;
    /* A choice is a text where it is tested for equality. Elsewhere it may be an element, which has a value.
     */
    const bool tested =
        is_equality(parser->token + 1) || (parser->token > parser->first && is_equality(parser->token - 1));
    if (symbol && symbol->is_named && !tested)
        symbol = names_find(parser->loader, name,
                            SYMBOL_READABLE & ~(unsigned)(SYMBOL_PARAMETER | SYMBOL_ATTRIBUTE))
                     ?: symbol;
    if (symbol && symbol->value_count && !(alone && parser->allowed & FORMULA_SOURCE))
        return parser_refuse(parser, "\"%s\" has named values, not numbers; test it as in %s = %s",
                             symbol->name, name.text, symbol->values[symbol->value_count - 1]);
    if (symbol && symbol->is_named) {
        parser_permit(parser, 0, symbol->name);
        return (Node){.kind = NODE_TEXT,
                      .value = names_intern_text(parser->loader, choices_put(symbol, name).text)};
    }
    g_autofree char *key = text_key_new(text_bare(parser->loader->arena, name.text));
    const int local = local_find(key);
    if (symbol && !(local_may_be_shadowed(local) && LOCAL_WORDS[local].reads & parser->allowed))
        return read_symbol(parser, symbol);
    if (local == LOCAL_WEEKDAY)
        return read_weekday(parser);
    if (local >= 0) {
        parser_permit(parser, LOCAL_WORDS[local].reads, LOCAL_WORDS[local].word);
        return (Node){.kind = NODE_LOCAL, .reads = LOCAL_WORDS[local].reads, .index = local};
    }
    const char *end = key;
    const int weekday = parser->has_weekday ? weekday_read(key, &end) : -1;
    if (weekday >= 0 && !*end)
        return node_constant(weekday + 1);
    const int truth = text_truth(key);
    return truth >= 0 ? node_constant(truth) : refuse_name(parser, name);
}

Node parse_name(Parser *parser)
{
    const Node node = read_name(parser);
    parser->token++;
    return node;
}

static Node read_series(Parser *parser, Symbol *series)
{
    if (!series->sample_count)
        return parser_refuse(parser, "the series \"%s\" has no values in samples.csv", series->name);
    series->read = true;
    parser_permit(parser, READS_RANDOM, "empirical");
    return (Node){
        .kind = NODE_EMPIRICAL, .reads = READS_RANDOM, .ordinal = parser->draws++, .symbol = series};
}

bool parse_named_call(Parser *parser, const char *key, Node *call)
{
    const bool is_free = strcmp(key, "free") == 0, is_queue = strcmp(key, "queue") == 0;
    if (!is_free && !is_queue && strcmp(key, "empirical") != 0)
        return false;
    /* Only a name can stand here, so it needs no brackets. */
    const Token *first = parser->token + 2, *closing = first;
    while (closing->kind != TOKEN_CLOSE && closing->kind != TOKEN_END)
        closing++;
    const char *noun = is_free ? "Boolean element, group or bunker" : is_queue ? "operation" : "series";
    if (closing == first || closing->kind == TOKEN_END) {
        *call = parser_give_up(parser, "%s() takes the name of one %s, and a \")\"", key, noun);
        return true;
    }
    parser->token = closing + 1;
    const Cell name = cell_with(parser->cell, parser_text(parser, first, closing - 1));
    const unsigned kinds = is_free ? SYMBOL_OCCUPIABLE : is_queue ? SYMBOL_OPERATION : SYMBOL_SERIES;
    Symbol *symbol = names_resolve(parser->loader, name, kinds, noun);
    parser->failed = parser->failed || !symbol;
    *call = !symbol                  ? node_constant(0)
            : kinds == SYMBOL_SERIES ? read_series(parser, symbol)
                                     : read_symbol(parser, symbol);
    call->index += is_free;
    if (symbol && is_free)
        symbol->free_read = true;
    return true;
}

static Symbol *multi_valued(Parser *parser, const Token *token)
{
    if (token->kind != TOKEN_NAME)
        return NULL;
    Symbol *symbol = names_find(parser->loader, name_cell(parser, token), SYMBOL_MULTI | SYMBOL_IMAGE);
    return symbol && symbol->value_count ? symbol : NULL;
}

static bool same_values(const Symbol *a, const Symbol *b)
{
    bool same = a->value_count == b->value_count;
    for (int i = 0; same && i < a->value_count; i++)
        same = strcmp(a->values[i], b->values[i]) == 0;
    return same;
}

/* One of the element's values, or another element with the same ones, such as its image. */
static Node read_value(Parser *parser, const Symbol *element, const Token *first, const Token *last)
{
    Arena *arena = parser->loader->arena;
    const char *name = text_bare(arena, parser_text(parser, first, last)), *key = text_key(arena, name);
    for (int i = 0; i < element->value_count; i++) {
        if (strcmp(key, text_bare(arena, element->values[i])) == 0)
            return node_constant(i);
    }
    Symbol *other = first == last ? multi_valued(parser, first) : NULL;
    if (other && same_values(element, other))
        return read_symbol(parser, other);
    const Cell written = cell_with(parser->cell, name), chosen = choices_apply(parser->loader, written);
    for (int i = 0; chosen.text != written.text && i < element->value_count; i++) {
        if (strcmp(text_key(arena, chosen.text), text_bare(arena, element->values[i])) == 0)
            return node_constant(i);
    }
    Suggestion suggestion = {.wanted = key};
    g_autoptr(GString) listed = g_string_new(NULL);
    for (int i = 0; i < element->value_count; i++) {
        suggestion_offer(&suggestion, element->values[i]);
        g_string_append_printf(listed, "%s%s", i ? ", " : "", element->values[i]);
    }
    return parser_refuse(parser, "\"%s\" is not a value of \"%s\", which has: %s%s",
                         text_excerpt(arena, name), element->name, text_excerpt(arena, listed->str),
                         suggestion_text(arena, &suggestion));
}

static bool may_be_value(const Token *token)
{
    return token->kind == TOKEN_NAME || token->kind == TOKEN_TEXT || token->kind == TOKEN_NUMBER;
}

/* Reads `rule = fifo`, where `rule` is a parameter with named choices. Its value is a position in the list.
 * False if `token` is no such parameter, or if `other` is an attribute, which holds a text. */
static bool read_choice_test(Parser *parser, const Token *token, const Token *other, Node *pair)
{
    Loader *loader = parser->loader;
    Symbol *parameter =
        token->kind == TOKEN_NAME ? names_find(loader, name_cell(parser, token), SYMBOL_PARAMETER) : NULL;
    if (!parameter || !parameter->is_named)
        return false;
    const Cell name = name_cell(parser, other);
    if (other->kind == TOKEN_NAME && choices_find(&parameter->choices, name.text) < 0) {
        Symbol *twin = names_find(loader, name, SYMBOL_ATTRIBUTE | SYMBOL_PARAMETER);
        if (twin && twin->is_named) {
            pair[0] = node_constant(names_intern_text(loader, choices_put(parameter, name).text));
            pair[1] = node_constant(names_intern_text(loader, choices_put(twin, name).text));
        }
        if (twin)
            return twin->is_named;
    }
    pair[0] = read_symbol(parser, parameter);
    pair[1] = node_constant(1 + choices_resolve(parameter, name, loader->diagnostics));
    parser->failed = parser->failed || pair[1].value == 0;
    return true;
}

bool parse_value_test(Parser *parser, Node *test)
{
    const Token *left = parser->token;
    if (!may_be_value(left) || !is_equality(left + 1) || !may_be_value(left + 2))
        return false;
    const Token *right = left + 2, *last = right;
    Symbol *on_left = multi_valued(parser, left), *element = on_left ? on_left : multi_valued(parser, right);
    while (on_left && may_be_value(last + 1))
        last++;
    Node pair[2];
    if (element) {
        pair[0] = read_symbol(parser, element);
        pair[1] =
            on_left ? read_value(parser, element, right, last) : read_value(parser, element, left, left);
    } else if (!read_choice_test(parser, left, right, pair) && !read_choice_test(parser, right, left, pair)) {
        return false;
    }
    pair[1].link = left[1].link;
    parser->token = last + 1;
    *test = node_branch(NODE_COMPARISON, ARENA_COPY(parser->loader->arena, Node, pair, 2), 2);
    return true;
}
