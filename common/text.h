/* Text as people save it, turned into clean UTF-8. */
#ifndef COMMON_TEXT_H
#define COMMON_TEXT_H

#include "common/buffer.h"
#include "common/error.h"
#include "common/units.h"

#define SOURCE_LIMIT_BYTES (256 * KIB)
#define TEXT_REPLACEMENT "\ufffd"

/* For the arguments of messages: at most `length` bytes of a text, and a number as 0x1f. */
struct message_text text_excerpt(const char *text, size_t length);
struct message_text text_hex(uint64_t value);

bool text_is_utf8(const char *bytes, size_t length);

/* Appends the bytes, with U+FFFD in place of each NUL and of each byte that is not UTF-8. */
void text_append_repaired(struct buffer *out, const char *bytes, size_t length);

/*
 * Appends a saved file as UTF-8, with LF line ends and no byte order mark. Nothing is guessed: a
 * file is UTF-8 unless its mark says UTF-16 or UTF-32, and the error names the line that is not.
 */
bool text_decode(const char *bytes, size_t length, struct buffer *out, struct error *error);

/* The same for source code, whose comments may be in any encoding: foreign bytes are replaced. */
bool text_decode_source(const char *bytes, size_t length, struct buffer *out, struct error *error);

#endif
