/* Names as users write them: Unicode, with spaces, in any letter case. */
#ifndef DATA_TEXT_H
#define DATA_TEXT_H

#include "data/arena.h"

#include <stdint.h>

/* What two spellings of one name share: normalised, case-folded, trimmed, with single spaces. */
const char *text_key(Arena *arena, const char *name);

/* The same on every machine and in every version, since random streams are keyed by it. */
uint64_t text_hash(const char *text);

/* Finds the name that was meant: start from `{.wanted = typo}`, offer every candidate, read `best`. */
typedef struct {
    const char *wanted;
    const char *best; /* NULL while nothing is near enough */
    int distance;
} Suggestion;

void suggestion_offer(Suggestion *suggestion, const char *candidate);

/* ` (did you mean "shunter"?)`, or the empty string. */
const char *suggestion_text(Arena *arena, const Suggestion *suggestion);

#endif
