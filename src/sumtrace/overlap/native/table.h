/* A hash table from byte strings to numbers. The first 16 bytes of a key live in its slot. */
#ifndef SUMTRACE_TABLE_H
#define SUMTRACE_TABLE_H

#include "base.h"

typedef struct {
    u64 head[2];
    u32 length; /* 0 marks a free slot */
    u32 offset; /* of the whole key in `keys` */
    u32 value, extra;
} Slot;

typedef struct {
    Slot *slots;
    size_t count, mask;
    Bytes keys;
} Table;

int table_init(Table *table);
void table_free(Table *table);
/* Adds a key that is absent. The slot is valid until the next addition. */
int table_add(Table *table, const u8 *key, size_t length, u32 value, u32 extra, Slot **added);

typedef struct {
    u64 head[2];
    const u8 *bytes;
    u32 length, hash;
} Key;

/* 16 bytes at `bytes` must be readable. */
static inline Key make_key(const u8 *bytes, size_t length) {
    static const u8 keep[32] = {255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255};
    const u8 *mask = keep + 16 - (length < 16 ? length : 16);
    u64 first = load_word(bytes) & load_word(mask), second = load_word(bytes + 8) & load_word(mask + 8);
    u64 hash = first * GOLDEN + second;
    for (size_t i = 16; i < length; i++) hash = hash * 31 + bytes[i];
    return (Key){{first, second}, bytes, (u32)length, (u32)((hash ^ hash >> 32) * GOLDEN >> 32)};
}

/* The key's slot, or the free slot where it would go. */
static inline Slot *table_probe(const Table *table, const Key *key) {
    for (size_t at = key->hash;; at++) {
        Slot *slot = &table->slots[at & table->mask];
        if (!((slot->head[0] ^ key->head[0]) | (slot->head[1] ^ key->head[1]) | (slot->length ^ key->length)) &&
            (key->length <= 16 || !memcmp(table->keys.at + slot->offset, key->bytes, key->length)))
            return slot;
        if (!slot->length) return slot;
    }
}

static inline Slot *table_find(const Table *table, const u8 *bytes, size_t length) {
    Key key = make_key(bytes, length);
    return table_probe(table, &key);
}

#endif
