/* Growable arrays and bit tricks. Nothing here needs the GIL. */
#ifndef SUMTRACE_BASE_H
#define SUMTRACE_BASE_H

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "The kernel reads text as little-endian words"
#endif

typedef uint8_t u8;
typedef uint32_t u32;
typedef uint64_t u64;

enum { OK = 0, NO_MEMORY = -1, PYTHON_ERROR = -2 };

/* Readable bytes that must follow any text, so that it can be loaded in whole words. */
#define PADDING 80

#define ARRAY(type) struct { type *at; size_t size, capacity; }
typedef ARRAY(u8) Bytes;
typedef ARRAY(u32) Ids;
typedef ARRAY(u64) Words;

#define TRY(call) do { int status_ = (call); if (status_ < 0) return status_; } while (0)

/* Spare room would hide a small overrun from a sanitizer. */
#ifdef SUMTRACE_EXACT_ARRAYS
#define SPARE(size) ((size) < 4096 ? 0 : (size) / 2)
#else
#define SPARE(size) ((size) / 2)
#endif

/* Makes room for `wanted` items, keeping those already there. Returns from the caller on failure. */
#define RESERVE(array, wanted) do { \
        size_t wanted_ = (wanted); \
        if (wanted_ > (array).capacity) { \
            wanted_ += SPARE(wanted_); \
            if (wanted_ > SIZE_MAX / sizeof *(array).at) return NO_MEMORY; \
            void *grown_ = realloc((array).at, wanted_ * sizeof *(array).at); \
            if (!grown_) return NO_MEMORY; \
            (array).at = grown_; \
            (array).capacity = wanted_; \
        } \
    } while (0)

#define ZEROED(array, count) do { \
        RESERVE(array, (count) + 1); \
        memset((array).at, 0, (count) * sizeof *(array).at); \
    } while (0)

#ifdef _MSC_VER
#include <intrin.h>
static inline unsigned lowest_bit(u64 word) { unsigned long at; _BitScanForward64(&at, word); return at; }
static inline unsigned highest_bit(u64 word) { unsigned long at; _BitScanReverse64(&at, word); return at; }
#else
static inline unsigned lowest_bit(u64 word) { return (unsigned)__builtin_ctzll(word); }
static inline unsigned highest_bit(u64 word) { return 63 - (unsigned)__builtin_clzll(word); }
#endif

/* A hot function is built twice where the loader can choose: for any x86-64, and with AVX2 and BMI2. */
#if defined(__x86_64__) && defined(__GLIBC__) && __GNUC__ >= 12 && !defined(__clang__)
#define HOT __attribute__((flatten, target_clones("arch=x86-64-v3", "default")))
#else
#define HOT
#endif

#ifdef __GNUC__
#define PREFETCH(address) __builtin_prefetch(address)
#else
#define PREFETCH(address) ((void)0)
#endif

static inline u32 count_bits(u64 word) {
    word -= word >> 1 & 0x5555555555555555u;
    word = (word & 0x3333333333333333u) + (word >> 2 & 0x3333333333333333u);
    return (u32)(((word + (word >> 4)) & 0x0f0f0f0f0f0f0f0fu) * 0x0101010101010101u >> 56);
}

static inline u64 load_word(const u8 *bytes) {
    u64 word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

#define GOLDEN 0x9e3779b97f4a7c15u

/* A text as token ids. `ends` holds the token count at the end of each sentence; none is empty. */
typedef struct {
    Ids tokens, ends;
} Text;

#endif
