#include "tokens.h"

#include "porter.h"

/* Past these the memory of words starts afresh, so that an endless stream stays small. */
#define MOST_WORDS 250000
#define MOST_KEY_BYTES (16u << 20)

/* Farther than any of spaCy's special cases reaches, spelled out with spaces. */
#define CONTEXT_BYTES 64
#define EDGES_AT_ONCE 28
#define WORDS_AT_ONCE 128
#define NOT_SPLIT_YET UINT32_MAX

int tokenizer_reset(Tokenizer *tokenizer) {
    table_free(&tokenizer->names);
    table_free(&tokenizer->words);
    tokenizer->name_ends.size = tokenizer->pieces.size = 0;
    TRY(table_init(&tokenizer->names));
    return table_init(&tokenizer->words);
}

void tokenizer_free(Tokenizer *tokenizer) {
    table_free(&tokenizer->names);
    table_free(&tokenizer->words);
    free(tokenizer->name_ends.at);
    free(tokenizer->pieces.at);
    free(tokenizer->edges.at);
    free(tokenizer->folded.at);
    free(tokenizer->scratch.at);
}

int tokenizer_is_full(const Tokenizer *tokenizer) {
    return !tokenizer->words.slots || tokenizer->words.count + tokenizer->names.count > 2 * MOST_WORDS ||
           tokenizer->words.keys.size + tokenizer->names.keys.size > MOST_KEY_BYTES;
}

static int copy_to_scratch(Tokenizer *tokenizer, const u8 *bytes, size_t length) {
    RESERVE(tokenizer->scratch, length + 16);
    memcpy(tokenizer->scratch.at, bytes, length);
    memset(tokenizer->scratch.at + length, 0, 16);
    return OK;
}

static int intern(Tokenizer *tokenizer, const u8 *padded, size_t length, u32 *id) {
    Slot *slot = table_find(&tokenizer->names, padded, length);
    if (!slot->length) {
        RESERVE(tokenizer->name_ends, tokenizer->name_ends.size + 1);
        TRY(table_add(&tokenizer->names, padded, length, (u32)tokenizer->name_ends.size, 0, &slot));
        tokenizer->name_ends.at[tokenizer->name_ends.size++] = (u32)tokenizer->names.keys.size;
    }
    *id = slot->value;
    return OK;
}

int tokenizer_add_exception(Tokenizer *tokenizer, const u8 *word, size_t length, const u8 *stem, size_t size) {
    u32 id = 0;
    Slot *slot;
    if (!length || !size) return OK;
    if (tokenizer->protocol != SPACY) {
        TRY(copy_to_scratch(tokenizer, stem, size));
        TRY(intern(tokenizer, tokenizer->scratch.at, size, &id));
    }
    return table_add(&tokenizer->words, word, length, id, NOT_SPLIT_YET, &slot);
}

int tokenizer_add_piece(Tokenizer *tokenizer, const u8 *token, size_t length, u32 kind) {
    u32 id;
    if (!length) return OK;
    TRY(copy_to_scratch(tokenizer, token, length));
    TRY(intern(tokenizer, tokenizer->scratch.at, length, &id));
    RESERVE(tokenizer->pieces, tokenizer->pieces.size + 1);
    tokenizer->pieces.at[tokenizer->pieces.size++] = id << 2 | (kind & 3);
    return OK;
}

/* A bit for each of eight bytes, set where the byte is above a space. */
static inline u64 word_bytes(u64 bytes) {
    u64 high = (((bytes & 0x7f7f7f7f7f7f7f7fu) + 0x5f5f5f5f5f5f5f5fu) | bytes) & 0x8080808080808080u;
    return high * 0x0002040810204081u >> 56;
}

/* Lists where words start and end, by turns. Working on 64 bytes at a time avoids a branch a character. */
static int find_edges(const Bytes *folded, Ids *edges) {
    RESERVE(*edges, folded->size + 64 + EDGES_AT_ONCE);
    u32 *out = edges->at;
    u64 inside = 0;
    for (size_t base = 0; base <= folded->size; base += 64) {
        u64 bits = 0;
        for (unsigned i = 0; i < 64; i += 8) bits |= word_bytes(load_word(folded->at + base + i)) << i;
        u64 changes = bits ^ (bits << 1 | inside);
        inside = bits >> 63;
        u32 *next = out + count_bits(changes);
        /* Prose has about 22 edges here. Writing too many costs less than a loop of unknown length. */
        do {
            for (int i = 0; i < EDGES_AT_ONCE; i++, changes &= changes - 1)
                *out++ = (u32)base + lowest_bit(changes | (u64)1 << 63);
        } while (out < next);
        out = next;
    }
    edges->size = (size_t)(out - edges->at);
    return OK;
}

static inline int end_sentence(Text *text, size_t tokens) {
    if (tokens == (text->ends.size ? text->ends.at[text->ends.size - 1] : 0)) return OK;
    RESERVE(text->ends, text->ends.size + 1);
    text->ends.at[text->ends.size++] = (u32)tokens;
    return OK;
}

static size_t next_line_break(const Bytes *folded, size_t from) {
    const u8 *found = memchr(folded->at + from, '\n', folded->size - from);
    return found ? (size_t)(found - folded->at) : SIZE_MAX;
}

static int learn_word(Tokenizer *tokenizer, const u8 *word, size_t length, u32 *id) {
    Slot *slot;
    if (!tokenizer->stem) return intern(tokenizer, word, length, id);
    TRY(copy_to_scratch(tokenizer, word, length));
    size_t stem = length > 3 ? porter_stem(tokenizer->scratch.at, length, tokenizer->protocol == PERL) : length;
    TRY(intern(tokenizer, tokenizer->scratch.at, stem, id));
    return table_add(&tokenizer->words, word, length, *id, 0, &slot);
}

static int read_words(Tokenizer *tokenizer, Text *text) {
    const Table *known = tokenizer->stem ? &tokenizer->words : &tokenizer->names;
    const u8 *folded = tokenizer->folded.at;
    const u32 *edges = tokenizer->edges.at;
    size_t count = text->tokens.size = tokenizer->edges.size / 2;
    /* Hashing a run of words first lets their slots load side by side. */
    for (size_t base = 0; base < count; base += WORDS_AT_ONCE) {
        Key keys[WORDS_AT_ONCE];
        size_t run = count - base < WORDS_AT_ONCE ? count - base : WORDS_AT_ONCE;
        const u32 *edge = edges + 2 * base;
        u32 *tokens = text->tokens.at + base;
        for (size_t i = 0; i < run; i++) {
            keys[i] = make_key(folded + edge[2 * i], edge[2 * i + 1] - edge[2 * i]);
            PREFETCH(&known->slots[keys[i].hash & known->mask]);
        }
        for (size_t i = 0; i < run; i++) {
            const Slot *slot = table_probe(known, &keys[i]);
            if (slot->length) tokens[i] = slot->value;
            else TRY(learn_word(tokenizer, keys[i].bytes, keys[i].length, &tokens[i]));
        }
    }
    /* A binary search finds how many words come before each line break. */
    for (size_t at = 0; (at = next_line_break(&tokenizer->folded, at)) != SIZE_MAX; at++) {
        size_t before = 0;
        for (size_t step = (size_t)1 << highest_bit(count | 1); step; step /= 2) {
            size_t ahead = before + step <= count ? before + step : count;
            before = ahead && edges[2 * ahead - 2] < at ? ahead : before;
        }
        TRY(end_sentence(text, before));
    }
    return OK;
}

/* spaCy leaves whole a run of letters, or a decimal number, unless it is a listed special case. */
static int is_plain(const u8 *chunk, size_t length) {
    size_t letters = 0, digits = 0, points = 0;
    for (size_t i = 0; i < length; i++) {
        letters += (u8)(chunk[i] - 'a') < 26;
        digits += (u8)(chunk[i] - '0') < 10;
        points += chunk[i] == '.' && i && i + 1 < length;
    }
    return letters == length || (points <= 1 && digits + points == length);
}

static int is_too_long(const u8 *chunk, size_t length) {
    size_t characters = 0;
    if (length <= LONGEST_CHUNK) return 0;
    for (size_t i = 0; i < length; i++) characters += (chunk[i] & 0xc0) != 0x80;
    return characters > LONGEST_CHUNK;
}

static int learn_chunk(Tokenizer *tokenizer, size_t start, size_t end, Slot **slot) {
    const u8 *chunk = tokenizer->folded.at + start;
    u32 first = (u32)tokenizer->pieces.size;
    int listed = (*slot)->length != 0;
    if (!listed && is_plain(chunk, end - start)) TRY(tokenizer_add_piece(tokenizer, chunk, end - start, WORD));
    else TRY(tokenizer->split(tokenizer, start, start, end, end, 0));
    if (!listed) TRY(table_add(&tokenizer->words, chunk, end - start, 0, 0, slot));
    (*slot)->value = first;
    (*slot)->extra = (u32)tokenizer->pieces.size - first;
    return OK;
}

static int split_in_context(Tokenizer *tokenizer, size_t start, size_t end) {
    const u8 *folded = tokenizer->folded.at;
    size_t from = start > CONTEXT_BYTES ? start - CONTEXT_BYTES : 0, size = tokenizer->folded.size;
    size_t to = end + CONTEXT_BYTES < size ? end + CONTEXT_BYTES : size;
    while (from && folded[from - 1] > ' ') from--;
    while (folded[to] > ' ') to++;
    return tokenizer->split(tokenizer, from, start, end, to, 1);
}

static int read_chunks(Tokenizer *tokenizer, int marked, Text *text) {
    const u8 *folded = tokenizer->folded.at;
    size_t count = 0, last_end = 0, line_break = next_line_break(&tokenizer->folded, 0);
    int after_stop = 0;
    for (size_t i = 0; i < tokenizer->edges.size; i += 2) {
        size_t start = tokenizer->edges.at[i], end = tokenizer->edges.at[i + 1];
        /* Any gap but one space is a token to spaCy, and after a full stop it starts a sentence. */
        if (start > line_break || (after_stop && (start - last_end > 1 || folded[last_end] != ' '))) {
            TRY(end_sentence(text, count));
            if (start > line_break) line_break = next_line_break(&tokenizer->folded, start);
            after_stop = 0;
        }
        last_end = end;
        Slot *slot = table_find(&tokenizer->words, folded + start, end - start);
        if (!slot->length || slot->extra == NOT_SPLIT_YET) TRY(learn_chunk(tokenizer, start, end, &slot));
        size_t first = slot->value, stop = first + slot->extra, remembered = tokenizer->pieces.size;
        if (first == stop) {
            TRY(split_in_context(tokenizer, start, end));
            first = remembered;
            stop = tokenizer->pieces.size;
            tokenizer->pieces.size = remembered;
        }
        if (count + stop - first > MOST_TOKENS) return TOO_LONG;
        RESERVE(text->tokens, count + stop - first + 1);
        for (; first < stop; first++) {
            u32 piece = tokenizer->pieces.at[first];
            if (after_stop && (piece & 3) == WORD) {
                TRY(end_sentence(text, count));
                after_stop = 0;
            }
            after_stop |= !marked & ((piece & 3) == SENTENCE_END);
            text->tokens.at[count++] = piece >> 2;
        }
    }
    text->tokens.size = count;
    return OK;
}

static int has_overlong_chunk(const Tokenizer *tokenizer) {
    const u32 *edges = tokenizer->edges.at;
    if (tokenizer->folded.size <= LONGEST_CHUNK) return 0;
    for (size_t i = 0; i < tokenizer->edges.size; i += 2)
        if (is_too_long(tokenizer->folded.at + edges[i], edges[i + 1] - edges[i])) return 1;
    return 0;
}

HOT int tokenize(Tokenizer *tokenizer, Characters characters, Text *text) {
    text->tokens.size = text->ends.size = 0;
    if (characters.length > MOST_CHARACTERS) return TOO_LONG;
    int notes = fold(characters, tokenizer->protocol, &tokenizer->folded), spacy = tokenizer->protocol == SPACY;
    TRY(notes);
    TRY(find_edges(&tokenizer->folded, &tokenizer->edges));
    if (tokenizer->edges.size / 2 > MOST_TOKENS || (spacy && has_overlong_chunk(tokenizer))) return TOO_LONG;
    RESERVE(text->tokens, tokenizer->edges.size / 2 + 1);
    int status = spacy ? read_chunks(tokenizer, (notes & MARKED) != 0, text) : read_words(tokenizer, text);
    if (status != OK) {
        text->ends.size = 0;
        return status;
    }
    TRY(end_sentence(text, text->tokens.size));
    return notes;
}
