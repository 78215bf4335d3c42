/*
 * A growable string of bytes, always followed by a NUL. A zeroed buffer is empty and ready.
 * When memory runs out, `failed` stays set and appends do nothing: check it once, at the end.
 */
#ifndef COMMON_BUFFER_H
#define COMMON_BUFFER_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#include "common/error.h"

struct buffer {
    char *data; /* NULL until the first append */
    size_t length, capacity;
    bool failed;
};

/* Adds `length` unset bytes and returns them, or NULL. Earlier pointers into the buffer go stale.
 */
void *buffer_extend(struct buffer *buffer, size_t length);
void buffer_append(struct buffer *buffer, const void *bytes, size_t length);
void buffer_puts(struct buffer *buffer, const char *text);
void buffer_printf(struct buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);
void buffer_vprintf(struct buffer *buffer, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
void buffer_truncate(struct buffer *buffer, size_t length);

/* The contents, never NULL. */
const char *buffer_text(const struct buffer *buffer);

/* Hands the contents to the caller, who frees them, and empties the buffer. NULL if it failed. */
char *buffer_take(struct buffer *buffer);
void buffer_free(struct buffer *buffer);

#endif
