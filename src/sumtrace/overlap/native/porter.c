/* Porter's stemmer in two dialects. text/porter.py is its twin, and says where the dialects differ. */
#include "porter.h"

typedef struct {
    u8 *at;
    size_t length;
    int perl;
} Word;

typedef struct {
    const char *suffix;
    size_t length;
    const char *replacement;
} Rule;

#define RULE(suffix, replacement) {suffix, sizeof suffix - 1, replacement}
#define ENDS(word, suffix) ends(word, suffix, sizeof suffix - 1)

/* In each list a suffix comes before any shorter one that it ends with. */
static const Rule DOUBLE_SUFFIXES[] = {
    RULE("ational", "ate"), RULE("ization", "ize"), RULE("iveness", "ive"), RULE("fulness", "ful"),
    RULE("ousness", "ous"), RULE("tional", "tion"), RULE("biliti", "ble"), RULE("entli", "ent"),
    RULE("ousli", "ous"), RULE("ation", "ate"), RULE("alism", "al"), RULE("aliti", "al"),
    RULE("iviti", "ive"), RULE("enci", "ence"), RULE("anci", "ance"), RULE("izer", "ize"),
    RULE("alli", "al"), RULE("ator", "ate"), RULE("logi", "log"), RULE("bli", "ble"), RULE("eli", "e"), {0}};
static const Rule LIGHT_SUFFIXES[] = {
    RULE("icate", "ic"), RULE("ative", ""), RULE("alize", "al"), RULE("iciti", "ic"), RULE("ical", "ic"),
    RULE("ness", ""), RULE("ful", ""), {0}};
static const Rule LAST_SUFFIXES[] = {
    RULE("ement", ""), RULE("ance", ""), RULE("ence", ""), RULE("able", ""), RULE("ible", ""), RULE("ant", ""),
    RULE("ism", ""), RULE("ate", ""), RULE("iti", ""), RULE("ous", ""), RULE("ive", ""), RULE("ize", ""),
    RULE("al", ""), RULE("er", ""), RULE("ic", ""), RULE("ou", ""), {0}};
static const Rule MENT[] = {RULE("ment", ""), {0}}, ENT[] = {RULE("ent", ""), {0}};
static const Rule FULLI[] = {RULE("fulli", "ful"), {0}};

static inline int ends(const Word *word, const char *suffix, size_t length) {
    if (word->length < length) return 0;
    for (size_t back = 1; back <= length; back++)
        if (word->at[word->length - back] != suffix[length - back]) return 0;
    return 1;
}

typedef struct {
    size_t measure;  /* how often a consonant follows a vowel */
    int has_vowel;
    unsigned vowels; /* a bit a letter, the last letter lowest */
} Shape;

static Shape shape(const Word *word, size_t length) {
    Shape found = {0};
    for (size_t i = 0; i < length; i++) {
        u8 letter = word->at[i];
        unsigned after_vowel = found.vowels & 1;
        unsigned vowel = letter == 'a' || letter == 'e' || letter == 'i' || letter == 'o' || letter == 'u' ||
                         (letter == 'y' && i && !after_vowel);
        found.measure += after_vowel && !vowel;
        found.has_vowel |= (int)vowel;
        found.vowels = found.vowels << 1 | vowel;
    }
    return found;
}

static int is_short(const Word *word, size_t length) {
    Shape found = shape(word, length);
    if (found.measure != 1) return 0;
    if (length == 2) return !word->perl;
    return (found.vowels & 7) == 2 && !strchr("wxy", word->at[length - 1]);
}

/* Applies the first rule that matches, if the stem is long enough. Returns whether any matched. */
static int rewrite(Word *word, const Rule *rule, size_t least_measure) {
    for (; rule->suffix; rule++) {
        if (!ends(word, rule->suffix, rule->length)) continue;
        size_t stem = word->length - rule->length;
        if (shape(word, stem).measure >= least_measure) {
            word->length = stem + strlen(rule->replacement);
            memcpy(word->at + stem, rule->replacement, word->length - stem);
        }
        return 1;
    }
    return 0;
}

static void strip_plural(Word *word) {
    if (!word->perl && word->length == 4 && ENDS(word, "ies")) word->length--;
    else if (ENDS(word, "sses") || ENDS(word, "ies")) word->length -= 2;
    else if (ENDS(word, "s") && !ENDS(word, "ss")) word->length--;
}

static void strip_tense(Word *word) {
    if (!word->perl && ENDS(word, "ied")) {
        word->length -= word->length == 4 ? 1 : 2;
        return;
    }
    if (ENDS(word, "eed")) {
        word->length -= shape(word, word->length - 3).measure > 0;
        return;
    }
    size_t suffix = ENDS(word, "ed") ? 2 : ENDS(word, "ing") ? 3 : 0;
    if (!suffix) return;
    Shape stem = shape(word, word->length - suffix);
    if (!stem.has_vowel) return;
    word->length -= suffix;
    u8 last = word->at[word->length - 1];
    if (word->length > 1 && last == word->at[word->length - 2] && !(stem.vowels & 1))
        word->length -= !strchr(word->perl ? "lszy" : "lsz", last);
    else if (ENDS(word, "at") || ENDS(word, "bl") || ENDS(word, "iz") || is_short(word, word->length))
        word->at[word->length++] = 'e';
}

static void turn_final_y(Word *word) {
    if (!ENDS(word, "y")) return;
    Shape stem = shape(word, word->length - 1);
    if (word->perl ? stem.has_vowel : word->length > 2 && !(stem.vowels & 1)) word->at[word->length - 1] = 'i';
}

static void strip_double_suffix(Word *word) {
    if (!word->perl) {
        if (ENDS(word, "logi")) {
            word->length -= shape(word, word->length - 3).measure > 0;
            return;
        }
        if (rewrite(word, FULLI, 1)) return;
        if (ENDS(word, "alli") && shape(word, word->length - 4).measure) word->length -= 2;
    }
    rewrite(word, DOUBLE_SUFFIXES, 1);
}

static void strip_last_suffix(Word *word) {
    if (rewrite(word, LAST_SUFFIXES, 2) && !word->perl) return;
    if (rewrite(word, MENT, 2) && !word->perl) return;
    if (rewrite(word, ENT, 2)) return;
    if ((ENDS(word, "sion") || ENDS(word, "tion")) && shape(word, word->length - 3).measure > 1) word->length -= 3;
}

static void tidy(Word *word) {
    if (ENDS(word, "e") && shape(word, word->length - 1).measure && !is_short(word, word->length - 1))
        word->length--;
    if (ENDS(word, "ll") && shape(word, word->length).measure > 1) word->length--;
}

size_t porter_stem(u8 *letters, size_t length, int perl) {
    Word word = {letters, length, perl};
    strip_plural(&word);
    strip_tense(&word);
    turn_final_y(&word);
    strip_double_suffix(&word);
    rewrite(&word, LIGHT_SUFFIXES, 1);
    strip_last_suffix(&word);
    tidy(&word);
    return word.length;
}
