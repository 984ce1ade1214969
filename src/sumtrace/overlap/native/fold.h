/* From a Python string's characters to lowercase bytes in which all at or below a space separates words. */
#ifndef SUMTRACE_FOLD_H
#define SUMTRACE_FOLD_H

#include "base.h"

/* A borrowed view of a string that the caller keeps alive. */
typedef struct {
    const void *data;
    size_t length;
    int width, ascii;
} Characters;

enum { GOOGLE, PERL, SPACY };

/* What was noticed about a text. overlap/layout.py has the same values. */
enum { BLANK = 1, NO_WORDS = 2, DROPPED_LETTERS = 4, TOO_LONG = 8, CUT = 16, MARKED = 32 };

/* Under SPACY the result is UTF-8, with this byte before `0x80 | code` for a control character. */
#define ESCAPE 0xc0

/* Returns the notes, or a negative status. */
int fold(Characters text, int protocol, Bytes *folded);

#endif
