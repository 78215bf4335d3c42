#include "common/text.h"

#include <iconv.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <utf8proc.h>

#include "messages/files.h"

#define UTF8_MARK "\ufeff"

struct message_text text_excerpt(const char *text, size_t length) {
    struct message_text excerpt;
    snprintf(excerpt.text, sizeof excerpt.text, "%.*s", (int)strnlen(text, length), text);
    return excerpt;
}

struct message_text text_hex(uint64_t value) {
    struct message_text hex;
    snprintf(hex.text, sizeof hex.text, "0x%" PRIx64, value);
    return hex;
}

/* The length of the well-formed character at `bytes`, or 0. */
static size_t character_length(const char *bytes, size_t left) {
    utf8proc_int32_t character;
    utf8proc_ssize_t length =
        utf8proc_iterate((const utf8proc_uint8_t *)bytes, (utf8proc_ssize_t)left, &character);
    return length > 0 ? (size_t)length : 0;
}

/* How many of the bytes, from the first on, are UTF-8. */
static size_t utf8_length(const char *bytes, size_t length) {
    size_t at = 0;
    for (size_t step; (step = character_length(bytes + at, length - at));)
        at += step;
    return at;
}

bool text_is_utf8(const char *bytes, size_t length) {
    return utf8_length(bytes, length) == length;
}

void text_append_repaired(struct buffer *out, const char *bytes, size_t length) {
    size_t copied = 0;
    for (size_t at = 0; at < length;) {
        size_t step = bytes[at] ? character_length(bytes + at, length - at) : 0;
        if (step) {
            at += step;
            continue;
        }
        buffer_append(out, bytes + copied, at - copied);
        buffer_puts(out, TEXT_REPLACEMENT);
        copied = ++at;
    }
    buffer_append(out, bytes + copied, length - copied);
}

/* The encoding that a byte order mark names, unless that is UTF-8; else NULL. */
static const char *marked_encoding(const char *bytes, size_t length) {
    static const struct {
        const char *mark, *encoding;
        size_t length;
    } marks[] = {{"\xff\xfe\0\0", "UTF-32", 4},
                 {"\0\0\xfe\xff", "UTF-32", 4},
                 {"\xff\xfe", "UTF-16", 2},
                 {"\xfe\xff", "UTF-16", 2}};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (length >= marks[i].length && memcmp(bytes, marks[i].mark, marks[i].length) == 0)
            return marks[i].encoding;
    return NULL;
}

static bool convert(const char *encoding, const char *bytes, size_t length, struct buffer *out) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if (converter == (iconv_t)-1)
        return false;
    size_t room = 2 * length;
    char *from = (char *)bytes, *to = buffer_extend(out, room);
    bool ok = to && iconv(converter, &from, &length, &to, &room) != (size_t)-1;
    iconv_close(converter);
    buffer_truncate(out, out->length - room);
    return ok;
}

static void append_lines(const char *text, struct buffer *out) {
    do {
        size_t line = strcspn(text, "\r");
        buffer_append(out, text, line);
        text += line;
        if (text[0] && text[1] != '\n')
            buffer_puts(out, "\n");
        text += text[0] != '\0';
    } while (*text);
}

/* Appends the file with LF line ends and no mark. Without a mark, its bytes are left as they are.
 */
static bool unwrap(const char *bytes, size_t length, struct buffer *out, struct error *error) {
    const char *encoding = marked_encoding(bytes, length);
    struct buffer text = {0};
    if (!encoding)
        buffer_append(&text, bytes, length);
    bool converted = !encoding || convert(encoding, bytes, length, &text);
    const char *start = buffer_text(&text);
    bool is_text = converted && strlen(start) == text.length;
    append_lines(start + (strncmp(start, UTF8_MARK, 3) == 0 ? 3 : 0), out);
    out->failed |= text.failed;
    buffer_free(&text);
    return out->failed ? fail(error, MSG(out_of_memory)) : is_text || fail(error, MSG(not_text));
}

bool text_decode(const char *bytes, size_t length, struct buffer *out, struct error *error) {
    size_t start = out->length;
    if (!unwrap(bytes, length, out, error))
        return false;
    size_t end = start + utf8_length(out->data + start, out->length - start), line = 1;
    if (end == out->length)
        return true;
    for (size_t at = start; at < end; at++)
        line += out->data[at] == '\n';
    return fail(error, MSG(not_utf8, .line = line));
}

bool text_decode_source(const char *bytes, size_t length, struct buffer *out, struct error *error) {
    struct buffer text = {0};
    bool is_text = unwrap(bytes, length, &text, error);
    if (is_text)
        text_append_repaired(out, buffer_text(&text), text.length);
    buffer_free(&text);
    return is_text && (!out->failed || fail(error, MSG(out_of_memory)));
}
