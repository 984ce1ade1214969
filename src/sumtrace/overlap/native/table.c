#include "table.h"

#define FIRST_SLOTS 1024
/* A collision costs a mispredicted branch, so a table is kept sparse while that is cheap. */
#define SPARSE_UNTIL 60000

int table_init(Table *table) {
    *table = (Table){.slots = calloc(FIRST_SLOTS, sizeof(Slot)), .mask = FIRST_SLOTS - 1};
    return table->slots ? OK : NO_MEMORY;
}

void table_free(Table *table) {
    free(table->slots);
    free(table->keys.at);
    *table = (Table){0};
}

static int grow(Table *table) {
    Slot *old = table->slots;
    size_t old_size = table->mask + 1;
    Slot *slots = calloc(old_size * 4, sizeof(Slot));
    if (!slots) return NO_MEMORY;
    table->slots = slots;
    table->mask = old_size * 4 - 1;
    for (size_t i = 0; i < old_size; i++)
        if (old[i].length) *table_find(table, table->keys.at + old[i].offset, old[i].length) = old[i];
    free(old);
    return OK;
}

int table_add(Table *table, const u8 *key, size_t length, u32 value, u32 extra, Slot **added) {
    if (table->count * (table->mask < SPARSE_UNTIL ? 4 : 2) > table->mask) TRY(grow(table));
    if (table->keys.size + length > UINT32_MAX) return NO_MEMORY;
    RESERVE(table->keys, table->keys.size + length + 16);
    u8 *stored = table->keys.at + table->keys.size;
    memcpy(stored, key, length);
    memset(stored + length, 0, 16);
    *added = table_find(table, stored, length);
    **added = (Slot){{load_word(stored), load_word(stored + 8)}, (u32)length, (u32)table->keys.size, value, extra};
    table->keys.size += length;
    table->count++;
    return OK;
}
