#include "server/arena.h"

#include <stdlib.h>
#include <string.h>

#include "common/hash.h"
#include "common/log.h"

#define BLOCK_BYTES 2048

struct arena_block {
    struct arena_block *next;
    size_t used, capacity;
    _Alignas(max_align_t) char bytes[];
};

void *allocate(size_t size) {
    void *memory = calloc(1, size);
    if (!memory) {
        log_event(LOG_LEVEL_ERROR, "out_of_memory", NULL);
        abort();
    }
    return memory;
}

void *arena_allocate(struct arena *arena, size_t size) {
    size = (size + _Alignof(max_align_t) - 1) & ~(_Alignof(max_align_t) - 1);
    struct arena_block *block = arena->blocks;
    if (!block || block->capacity - block->used < size) {
        size_t capacity = size > BLOCK_BYTES ? size : BLOCK_BYTES;
        block = allocate(sizeof *block + capacity);
        block->capacity = capacity;
        block->next = arena->blocks;
        arena->blocks = block;
    }
    block->used += size;
    return block->bytes + block->used - size;
}

char *arena_copy(struct arena *arena, const char *bytes, size_t length) {
    return memcpy(arena_allocate(arena, length + 1), bytes, length);
}

char *arena_vprintf(struct arena *arena, const char *format, va_list arguments) {
    struct buffer text = {0};
    buffer_vprintf(&text, format, arguments);
    char *copy = arena_copy(arena, buffer_text(&text), text.length);
    buffer_free(&text);
    return copy;
}

char *arena_printf(struct arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vprintf(arena, format, arguments);
    va_end(arguments);
    return text;
}

const char *arena_sha256(struct arena *arena, const char *text) {
    char *hash = arena_allocate(arena, HASH_HEX_SIZE);
    hash_sha256_hex(text, strlen(text), hash);
    return hash;
}

const char *arena_sha256_of_json(struct arena *arena, const json_t *value) {
    size_t length = json_dumpb(value, NULL, 0, JSON_COMPACT | JSON_SORT_KEYS);
    char *text = arena_allocate(arena, length + 1);
    json_dumpb(value, text, length, JSON_COMPACT | JSON_SORT_KEYS);
    return arena_sha256(arena, text);
}

json_t *arena_keep(struct arena *arena, json_t *value) {
    if (!arena->values)
        arena->values = json_array();
    return json_array_append_new(arena->values, value) == 0 ? value : NULL;
}

void arena_clear(struct arena *arena) {
    while (arena->blocks) {
        struct arena_block *block = arena->blocks;
        arena->blocks = block->next;
        free(block);
    }
    json_decref(arena->values);
    arena->values = NULL;
}
