/* Memory and JSON values that are freed together. A zeroed arena is empty and ready. */
#ifndef SERVER_ARENA_H
#define SERVER_ARENA_H

#include "common/json.h"

struct arena {
    struct arena_block *blocks;
    json_t *values;
};

/*
 * Zeroed memory from calloc. Requests and their number are bounded, so running out means that the
 * machine is in trouble: the server stops, and all that it has acknowledged is in PostgreSQL.
 */
void *allocate(size_t size);

void *arena_allocate(struct arena *arena, size_t size);
char *arena_copy(struct arena *arena, const char *bytes, size_t length);
char *arena_printf(struct arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
char *arena_vprintf(struct arena *arena, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

/* In hexadecimal. */
const char *arena_sha256(struct arena *arena, const char *text);

/* The same, of the value with its keys sorted, so that their order does not count. */
const char *arena_sha256_of_json(struct arena *arena, const json_t *value);

/* Takes over `value`, which may be NULL, and returns it. */
json_t *arena_keep(struct arena *arena, json_t *value);

/* Frees all that it holds, and leaves it ready. */
void arena_clear(struct arena *arena);

#endif
