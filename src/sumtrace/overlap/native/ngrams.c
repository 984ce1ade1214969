#include "matches.h"

static int side_prepare(Side *side, const Text *text) {
    side->text = text;
    side->size = text->tokens.size;
    RESERVE(side->tokens, side->size + 1);
    RESERVE(side->starts, side->size + 1);
    RESERVE(side->grams, side->size + 1);
    side->tokens.at[side->size] = 0; /* no n-gram runs past the end */
    return OK;
}

HOT int pair_prepare(Pair *pair, const Text *summary, const Text *reference, size_t vocabulary) {
    TRY(side_prepare(&pair->summary, summary));
    TRY(side_prepare(&pair->reference, reference));
    if (vocabulary > pair->by_id.size) {
        RESERVE(pair->by_id, vocabulary);
        memset(pair->by_id.at + pair->by_id.size, 0, (vocabulary - pair->by_id.size) * sizeof(u32));
        pair->by_id.size = vocabulary;
    }
    /* A token's number is the last place where the reference has it, which takes no branch to find. */
    size_t size = reference->tokens.size;
    ZEROED(pair->tally, size + 1);
    u32 *by_id = pair->by_id.at, *shared = pair->tally.at;
    u32 *ours = pair->summary.tokens.at, *theirs = pair->reference.tokens.at;
    const u32 *summary_ids = summary->tokens.at, *reference_ids = reference->tokens.at;
    for (size_t i = 0; i < size; i++) by_id[reference_ids[i]] = (u32)i + 1;
    for (size_t i = 0; i < pair->summary.size; i++) {
        u32 number = ours[i] = by_id[summary_ids[i]];
        shared[number] = number;
    }
    for (size_t i = 0; i < size; i++) theirs[i] = shared[by_id[reference_ids[i]]];
    for (size_t i = 0; i < size; i++) by_id[reference_ids[i]] = 0;
    pair->numbers = size + 1;
    return OK;
}

void pair_free(Pair *pair) {
    void *arrays[] = {
        pair->summary.tokens.at, pair->summary.starts.at, pair->summary.grams.at, pair->reference.tokens.at,
        pair->reference.starts.at, pair->reference.grams.at, pair->by_id.at, pair->tally.at, pair->slot_grams.at,
        pair->columns.at, pair->slot_keys.at, pair->masks.at, pair->states.at, pair->hits.at, pair->carries.at};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) free(arrays[i]);
}

static void list_unigrams(Side *side) {
    size_t kept = 0;
    for (size_t i = 0; i < side->size; i++) {
        side->starts.at[kept] = (u32)i;
        side->grams.at[kept] = side->tokens.at[i];
        kept += side->tokens.at[i] != 0;
    }
    side->grams.size = kept;
}

/* Keeps the n-grams that the other text has too, and whose next token it has. */
static void keep_extendable(Side *side, const u32 *shared, int order) {
    size_t kept = 0;
    for (size_t i = 0; i < side->grams.size; i++) {
        u32 start = side->starts.at[i], gram = side->grams.at[i];
        side->starts.at[kept] = start;
        side->grams.at[kept] = gram;
        kept += (shared[gram] != 0) & (side->tokens.at[start + order] != 0);
    }
    side->grams.size = kept;
}

static inline size_t find_slot(const u64 *keys, unsigned bits, u64 key) {
    size_t at = (size_t)(key * GOLDEN >> (64 - bits));
    /* One test, which rarely holds, in place of two that cannot be predicted. */
    while ((keys[at] < (keys[at] ^ key) ? keys[at] : keys[at] ^ key) != 0) at = (at + 1) & (((size_t)1 << bits) - 1);
    return at;
}

/* Numbers each n-gram from its first n - 1 tokens' number and its last token: exact, unlike a hash. */
static int extend(Pair *pair, int order) {
    Side *summary = &pair->summary, *reference = &pair->reference;
    unsigned bits = highest_bit(reference->grams.size | 1) + (reference->grams.size < 1024 ? 4 : 2);
    ZEROED(pair->slot_keys, (size_t)1 << bits);
    RESERVE(pair->slot_grams, (size_t)1 << bits);
    u64 *keys = pair->slot_keys.at;
    u32 *grams = pair->slot_grams.at;
    for (size_t i = 0; i < reference->grams.size; i++) {
        u64 key = (u64)reference->grams.at[i] << 32 | reference->tokens.at[reference->starts.at[i] + order];
        size_t at = find_slot(keys, bits, key);
        u32 known = 0u - (keys[at] != 0);
        keys[at] = key;
        reference->grams.at[i] = grams[at] = (grams[at] & known) | (((u32)i + 1) & ~known);
    }
    for (size_t i = 0; i < summary->grams.size; i++) {
        u64 key = (u64)summary->grams.at[i] << 32 | summary->tokens.at[summary->starts.at[i] + order];
        size_t at = find_slot(keys, bits, key);
        summary->grams.at[i] = grams[at] & (0u - (keys[at] != 0));
    }
    return OK;
}

HOT int count_ngrams(Pair *pair, int order, int clipped, u32 *matched) {
    Side *summary = &pair->summary, *reference = &pair->reference;
    list_unigrams(summary);
    list_unigrams(reference);
    for (int n = 1; n <= order; n++) {
        size_t numbers = pair->numbers;
        ZEROED(pair->tally, 2 * numbers);
        u32 *theirs = pair->tally.at, *ours = theirs + numbers, total = 0;
        for (size_t i = 0; i < reference->grams.size; i++) theirs[reference->grams.at[i]]++;
        for (size_t i = 0; i < summary->grams.size; i++) ours[summary->grams.at[i]]++;
        ours[0] = 0;
        for (size_t i = 0; i < numbers; i++) total += clipped && theirs[i] < ours[i] ? theirs[i] : ours[i];
        matched[n - 1] = total;
        if (n == order) break;
        keep_extendable(summary, ours, n);
        keep_extendable(reference, ours, n);
        TRY(extend(pair, n));
    }
    return OK;
}
