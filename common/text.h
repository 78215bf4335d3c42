/* Text as people save it, turned into clean UTF-8. */
#ifndef COMMON_TEXT_H
#define COMMON_TEXT_H

#include "common/buffer.h"
#include "common/error.h"

#define SOURCE_LIMIT_BYTES ((size_t)256 * 1024)

/* For the arguments of messages: at most `length` bytes of a text, and a number as 0x1f. */
struct message_text text_excerpt(const char *text, size_t length);
struct message_text text_hex(uint64_t value);

bool text_is_utf8(const char *bytes, size_t length);

/* Appends the bytes, with U+FFFD in place of each NUL and of each byte that is not UTF-8. */
void text_append_repaired(struct buffer *out, const char *bytes, size_t length);

/*
 * Appends a saved file as UTF-8 with LF line ends and no byte order mark. It reads UTF-8, UTF-16
 * and UTF-32 (UTF-16 also without a mark), GB18030 (so GBK) and Windows-1252. Fails on binary data.
 */
bool text_decode(const char *bytes, size_t length, struct buffer *out, struct error *error);

#endif
