/* Python.h is here for its character tables, which need no GIL. */
#include <Python.h>

#include "fold.h"

static inline Py_UCS4 character(Characters text, size_t at) {
    return PyUnicode_READ(text.width, text.data, (Py_ssize_t)at);
}

static inline u8 lower(u8 byte) { return (u8)(byte - 'A') < 26 ? byte | 32 : byte; }

static inline u8 alphanumeric(u8 byte) {
    u8 letter = byte | 32;
    return (u8)(letter - 'a') < 26 ? letter : (u8)(byte - '0') < 10 || byte == '\n' ? byte : ' ';
}

static int survey(Characters text) {
    int notes = BLANK;
    for (size_t i = 0; i < text.length && notes; i++) {
        if (Py_UNICODE_ISALNUM(character(text, i))) notes = 0;
        else if (!Py_UNICODE_ISSPACE(character(text, i))) notes = NO_WORDS;
    }
    if (text.width == 1) return memchr(text.data, '\n', text.length) ? notes | MARKED : notes;
    for (size_t i = 0; i < text.length; i++)
        if (character(text, i) == '\n') return notes | MARKED;
    return notes;
}

static int stands_alone(Characters text, size_t at) {
    return (!at || Py_UNICODE_ISSPACE(character(text, at - 1))) &&
           (at + 1 == text.length || Py_UNICODE_ISSPACE(character(text, at + 1)));
}

static int fold_to_ascii(Characters text, int protocol, int notes, Bytes *folded) {
    RESERVE(*folded, text.length * 2 + PADDING);
    u8 *out = folded->at;
    int split_at_stops = protocol == PERL && !(notes & MARKED);
    if (text.ascii && !split_at_stops) {
        const u8 *in = text.data;
        for (size_t i = 0; i < text.length; i++) out[i] = alphanumeric(in[i]);
        folded->size = text.length;
        return notes;
    }
    for (size_t i = 0; i < text.length; i++) {
        Py_UCS4 code = character(text, i);
        if (code < 128) {
            *out++ = code == '.' && split_at_stops && stands_alone(text, i) ? '\n' : alphanumeric((u8)code);
            continue;
        }
        if (Py_UNICODE_ISALNUM(code)) notes |= DROPPED_LETTERS;
        /* The Kelvin sign and the dotted capital I are all that `str.lower` turns into ASCII. */
        if (protocol == GOOGLE && code == 0x130) *out++ = 'i';
        *out++ = protocol == GOOGLE && code == 0x212a ? 'k' : ' ';
    }
    folded->size = (size_t)(out - folded->at);
    return notes;
}

static u8 *put_utf8(u8 *out, Py_UCS4 code) {
    static const u8 lead[] = {0, 0xc0, 0xe0, 0xf0};
    int more = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    *out++ = (u8)(lead[more] | code >> 6 * more);
    while (more--) *out++ = (u8)(0x80 | (code >> 6 * more & 63));
    return out;
}

static int fold_to_utf8(Characters text, int notes, Bytes *folded) {
    RESERVE(*folded, text.length * 4 + PADDING);
    u8 *out = folded->at;
    if (text.ascii) {
        const u8 *in = text.data;
        u8 controls = 0;
        for (size_t i = 0; i < text.length; i++) {
            out[i] = lower(in[i]);
            controls |= in[i] < ' ' && in[i] != '\n';
        }
        folded->size = text.length;
        if (!controls) return notes;
    }
    for (size_t i = 0; i < text.length; i++) {
        Py_UCS4 code = character(text, i);
        if ((code >= ' ' && code < 128) || code == '\n') *out++ = lower((u8)code);
        else if (Py_UNICODE_ISSPACE(code)) *out++ = '\t';
        else out = put_utf8(out, code);
    }
    folded->size = (size_t)(out - folded->at);
    return notes;
}

HOT int fold(Characters text, int protocol, Bytes *folded) {
    int notes = survey(text);
    notes = protocol == SPACY ? fold_to_utf8(text, notes, folded) : fold_to_ascii(text, protocol, notes, folded);
    if (notes >= 0) memset(folded->at + folded->size, ' ', PADDING);
    return notes;
}
