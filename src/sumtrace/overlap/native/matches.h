/* What two token sequences share: n-grams, the LCS and the union LCS. */
#ifndef SUMTRACE_MATCHES_H
#define SUMTRACE_MATCHES_H

#include "base.h"

#define HIGHEST_ORDER 9

/* One text of a pair. Tokens that both texts have are numbered from 1; all others are 0. */
typedef struct {
    const Text *text;
    size_t size;
    Ids tokens;
    Ids starts, grams; /* the n-grams that may still match: where each starts, and its number */
} Side;

typedef struct {
    Side summary, reference;
    size_t numbers; /* one more than the highest token number */
    Ids by_id;      /* all 0 between pairs */
    Ids tally, slot_grams, columns;
    Words slot_keys, masks, states, hits, carries;
} Pair;

int pair_prepare(Pair *pair, const Text *summary, const Text *reference, size_t vocabulary);
void pair_free(Pair *pair);
/* Writes matched[n - 1] for n up to `order`. Unless `clipped`, a summary's n-gram counts each time. */
int count_ngrams(Pair *pair, int order, int clipped, u32 *matched);
int count_lcs(Pair *pair, u32 *matched);
int count_union_lcs(Pair *pair, u32 *matched);

#endif
