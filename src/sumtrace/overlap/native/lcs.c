/* Bit-parallel LCS. A state holds one column of the usual table for 64 reference tokens: bit i is clear
   where the LCS grows at token i. Longer references are taken a block at a time, joined by carries. */
#include "matches.h"

#define ALL (~(u64)0)

static inline size_t block_size(size_t size, size_t base) { return size - base < 64 ? size - base : 64; }

static inline void set_masks(u64 *masks, const u32 *tokens, size_t count) {
    for (size_t i = 0; i < count; i++) masks[tokens[i]] |= (u64)1 << i;
    masks[0] = 0;
}

static inline void clear_masks(u64 *masks, const u32 *tokens, size_t count) {
    for (size_t i = 0; i < count; i++) masks[tokens[i]] = 0;
}

static inline u64 advance(u64 state, u64 mask, u64 *carry) {
    u64 matches = state & mask, partial = state + *carry, sum = partial + matches;
    *carry = (partial < state) | (sum < partial);
    return sum | (state ^ matches);
}

static size_t drop_unshared(const Side *side, u32 *out) {
    size_t kept = 0;
    for (size_t i = 0; i < side->size; i++) {
        out[kept] = side->tokens.at[i];
        kept += out[kept] != 0;
    }
    return kept;
}

HOT int count_lcs(Pair *pair, u32 *matched) {
    u32 *rows = pair->reference.grams.at, *columns = pair->summary.grams.at;
    size_t height = drop_unshared(&pair->reference, rows), width = drop_unshared(&pair->summary, columns);
    ZEROED(pair->masks, pair->numbers);
    ZEROED(pair->carries, width);
    u64 *masks = pair->masks.at, *carries = pair->carries.at;
    *matched = 0;
    for (size_t base = 0; base < height; base += 64) {
        u64 state = ALL;
        set_masks(masks, rows + base, block_size(height, base));
        for (size_t j = 0; j < width; j++) state = advance(state, masks[columns[j]], &carries[j]);
        clear_masks(masks, rows + base, block_size(height, base));
        *matched += count_bits(~state);
    }
    return OK;
}

/* Which of several equally long subsequences is taken changes the union. Both peers walk back from the end,
   take a match where they stand on one, and else give up a reference token if that costs nothing. So in each
   column the walk rises to the first of `stops` among the rows still `open`. Returns the match, if any. */
static inline u64 step_back(u64 stops, u64 mask, u64 *open) {
    stops &= *open;
    u64 row = ((u64)1 << highest_bit(stops | 1)) & stops, match = row & mask;
    *open &= ((row << 1) - (row != 0)) ^ match;
    return match;
}

typedef struct {
    u32 *sentence_of; /* for each summary token, and one past the last */
    u32 *shared;      /* places of the summary tokens that the reference has */
    u32 *live;        /* those that the present reference sentence has */
    u32 *cursors;     /* for each summary sentence, where its walk back has come to */
    size_t shared_count;
} Columns;

/* A reference sentence of one block, against all summary sentences in one pass over the matching columns. */
static u64 short_sentence_hits(Pair *pair, const Columns *columns, const u32 *rows, size_t height) {
    const u32 *tokens = pair->summary.tokens.at, *sentence_of = columns->sentence_of;
    u64 *masks = pair->masks.at, *states = pair->states.at, state = ALL, open = ALL, hits = 0;
    u32 *live = columns->live, sentence = 0;
    size_t width = 0;
    set_masks(masks, rows, height);
    for (size_t i = 0; i < columns->shared_count; i++) {
        live[width] = columns->shared[i];
        width += masks[tokens[columns->shared[i]]] != 0;
    }
    for (size_t i = 0; i < width; i++) {
        state |= (u64)0 - (sentence_of[live[i]] != sentence);
        sentence = sentence_of[live[i]];
        u64 matches = state & masks[tokens[live[i]]];
        states[i] = state = (state + matches) | (state ^ matches);
    }
    for (size_t i = width; i--;) {
        u32 place = live[i];
        open |= (u64)0 - (sentence_of[place] != sentence);
        sentence = sentence_of[place];
        /* A skipped column to the right has already lifted the walk to a row where the LCS grows. */
        u64 skipped = (sentence_of[place + 1] == sentence) & !masks[tokens[place + 1]], mask = masks[tokens[place]];
        hits |= step_back(~states[i] | (mask & (skipped - 1)), mask, &open);
    }
    clear_masks(masks, rows, height);
    return hits;
}

static void fill_block(Pair *pair, const u64 *carries_in, u64 *carries_out) {
    const Ids *ends = &pair->summary.text->ends;
    for (size_t sentence = 0, j = 0; sentence < ends->size; sentence++) {
        for (u64 state = ALL; j < ends->at[sentence]; j++) {
            u64 carry = carries_in[j / 64] >> j % 64 & 1;
            pair->states.at[j] = state = advance(state, pair->masks.at[pair->summary.tokens.at[j]], &carry);
            if (carries_out) carries_out[j / 64] |= carry << j % 64;
        }
    }
}

/* Only the carries between blocks are kept, and each block is filled again for the walk back. */
static int long_sentence_hits(Pair *pair, const Columns *columns, const u32 *rows, size_t height) {
    const Ids *ends = &pair->summary.text->ends;
    size_t blocks = (height + 63) / 64, stride = pair->summary.size / 64 + 1;
    ZEROED(pair->carries, blocks * stride);
    u64 *masks = pair->masks.at, *carries = pair->carries.at;
    for (size_t block = 0; block + 1 < blocks; block++) {
        set_masks(masks, rows + block * 64, 64);
        fill_block(pair, carries + block * stride, carries + (block + 1) * stride);
        clear_masks(masks, rows + block * 64, 64);
    }
    memcpy(columns->cursors, ends->at, ends->size * sizeof(u32));
    for (size_t block = blocks; block--;) {
        set_masks(masks, rows + block * 64, block_size(height, block * 64));
        fill_block(pair, carries + block * stride, NULL);
        pair->hits.at[block] = 0;
        for (size_t sentence = 0; sentence < ends->size; sentence++) {
            u32 start = sentence ? ends->at[sentence - 1] : 0, *cursor = &columns->cursors[sentence];
            for (u64 open = ALL; *cursor > start; --*cursor) {
                u64 mask = masks[pair->summary.tokens.at[*cursor - 1]], stops = mask | ~pair->states.at[*cursor - 1];
                if (!(stops & open)) break;
                pair->hits.at[block] |= step_back(stops, mask, &open);
            }
        }
        clear_masks(masks, rows + block * 64, block_size(height, block * 64));
    }
    return OK;
}

static int list_columns(Pair *pair, Columns *columns) {
    const Ids *ends = &pair->summary.text->ends;
    size_t room = pair->summary.size + 1, place = 0, shared = 0;
    RESERVE(pair->columns, 4 * room);
    u32 *at = pair->columns.at;
    *columns = (Columns){at, at + room, at + 2 * room, at + 3 * room, 0};
    for (u32 sentence = 0; sentence < ends->size; sentence++) {
        for (size_t end = ends->at[sentence]; place < end; place++) {
            columns->sentence_of[place] = sentence;
            columns->shared[shared] = (u32)place;
            shared += pair->summary.tokens.at[place] != 0;
        }
    }
    columns->sentence_of[place] = UINT32_MAX;
    columns->shared_count = shared;
    return OK;
}

HOT int count_union_lcs(Pair *pair, u32 *matched) {
    const Ids *ends = &pair->reference.text->ends;
    if (ends->size <= 1 && pair->summary.text->ends.size <= 1) return count_lcs(pair, matched);
    *matched = 0;
    if (!pair->summary.size) return OK;
    Columns columns;
    TRY(list_columns(pair, &columns));
    ZEROED(pair->masks, pair->numbers);
    ZEROED(pair->tally, pair->numbers);
    RESERVE(pair->states, pair->summary.size);
    RESERVE(pair->hits, pair->reference.size / 64 + 1);
    /* A summary's token is credited once, however many reference sentences use it. */
    u32 *unused = pair->tally.at, total = 0;
    for (size_t i = 0; i < columns.shared_count; i++) unused[pair->summary.tokens.at[columns.shared[i]]]++;
    for (size_t sentence = 0, start = 0; sentence < ends->size; start = ends->at[sentence++]) {
        const u32 *rows = pair->reference.tokens.at + start;
        size_t height = ends->at[sentence] - start;
        if (height <= 64) pair->hits.at[0] = short_sentence_hits(pair, &columns, rows, height);
        else TRY(long_sentence_hits(pair, &columns, rows, height));
        for (size_t base = 0; base < height; base += 64) {
            for (u64 hits = pair->hits.at[base / 64]; hits; hits &= hits - 1) {
                u32 *left = &unused[rows[base + lowest_bit(hits)]], credit = *left != 0;
                total += credit;
                *left -= credit;
            }
        }
    }
    *matched = total;
    return OK;
}
