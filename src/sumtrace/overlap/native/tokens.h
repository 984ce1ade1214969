/* From characters to token ids. Each distinct word is stemmed or split once, then remembered. */
#ifndef SUMTRACE_TOKENS_H
#define SUMTRACE_TOKENS_H

#include "fold.h"
#include "table.h"

/* overlap/layout.py has the same limits. */
#define MOST_TOKENS 1000000
#define MOST_CHARACTERS 20000000
#define LONGEST_CHUNK 100000

/* A piece is a token id, shifted left by two, and one of these for the sentencizer. */
enum { WORD, PUNCTUATION, SENTENCE_END };

typedef struct Tokenizer Tokenizer;

/* Splits folded[start:end] by spaCy's rules, calling `tokenizer_add_piece` for each token. Unless asked
   `in_context`, of folded[from:to], it may add none, to say that the split depends on the text around. */
typedef int (*Splitter)(Tokenizer *tokenizer, size_t from, size_t start, size_t end, size_t to, int in_context);

struct Tokenizer {
    int protocol, stem;
    Splitter split;
    void *owner;
    Table names; /* token to id */
    Table words; /* word to id; under SPACY, chunk to its first piece and the number of its pieces */
    Ids name_ends, pieces, edges;
    Bytes folded, scratch;
};

int tokenizer_reset(Tokenizer *tokenizer);
void tokenizer_free(Tokenizer *tokenizer);
int tokenizer_is_full(const Tokenizer *tokenizer);
/* Under SPACY, marks a word that the splitter must see. Otherwise fixes a word's stem. */
int tokenizer_add_exception(Tokenizer *tokenizer, const u8 *word, size_t length, const u8 *stem, size_t size);
int tokenizer_add_piece(Tokenizer *tokenizer, const u8 *token, size_t length, u32 kind);
/* Returns the notes, or a negative status. */
int tokenize(Tokenizer *tokenizer, Characters characters, Text *text);

#endif
