#include "common/text.h"

#include <iconv.h>
#include <inttypes.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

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
static size_t character_length(const unsigned char *bytes, size_t left) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    if (bytes[0] < 0x80)
        return 1;
    size_t length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
    if (bytes[0] < 0xc0 || bytes[0] > 0xf4 || length > left)
        return 0;
    uint32_t code = bytes[0] & (0x7fu >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3fu);
    }
    bool surrogate = code >= 0xd800 && code <= 0xdfff;
    return code < least[length] || code > 0x10ffff || surrogate ? 0 : length;
}

bool text_is_utf8(const char *bytes, size_t length) {
    for (size_t at = 0, step; at < length; at += step) {
        step = character_length((const unsigned char *)bytes + at, length - at);
        if (!step)
            return false;
    }
    return true;
}

void text_append_repaired(struct buffer *out, const char *bytes, size_t length) {
    size_t copied = 0;
    for (size_t at = 0; at < length;) {
        size_t step =
            bytes[at] ? character_length((const unsigned char *)bytes + at, length - at) : 0;
        if (step) {
            at += step;
            continue;
        }
        buffer_append(out, bytes + copied, at - copied);
        buffer_puts(out, "\xef\xbf\xbd");
        copied = ++at;
    }
    buffer_append(out, bytes + copied, length - copied);
}

static bool convert(const char *encoding, const char *bytes, size_t length, struct buffer *out) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if (converter == (iconv_t)-1)
        return false;
    buffer_truncate(out, 0);
    size_t room = 3 * length;
    char *from = (char *)bytes, *to = buffer_extend(out, room);
    bool ok = to && iconv(converter, &from, &length, &to, &room) != (size_t)-1;
    iconv_close(converter);
    if (ok)
        buffer_truncate(out, out->length - room);
    return ok;
}

/* The wide encoding that the mark, or the place of the zero bytes, gives away; else NULL. */
static const char *wide_encoding(const char *bytes, size_t length) {
    if (length >= 4 &&
        (memcmp(bytes, "\xff\xfe\0\0", 4) == 0 || memcmp(bytes, "\0\0\xfe\xff", 4) == 0))
        return "UTF-32";
    if (length >= 2 && (memcmp(bytes, "\xff\xfe", 2) == 0 || memcmp(bytes, "\xfe\xff", 2) == 0))
        return "UTF-16";
    size_t zeros[2] = {0, 0};
    for (size_t at = 0; at < length; at++)
        zeros[at % 2] += !bytes[at];
    if (length % 2 || zeros[0] + zeros[1] <= length / 8)
        return NULL;
    return zeros[1] > zeros[0] ? "UTF-16LE" : "UTF-16BE";
}

/*
 * "Müller" in Windows-1252 is valid GBK too. Chinese text has its high bytes in pairs, while
 * accented Latin letters mostly stand alone.
 */
static bool looks_chinese(const unsigned char *bytes, size_t length) {
    size_t paired = 0, alone = 0;
    for (size_t at = 0; at < length; at++) {
        if (bytes[at] < 0x80)
            continue;
        at++;
        if (at < length && bytes[at] >= 0x80)
            paired++;
        else
            alone++;
    }
    return paired > alone;
}

static bool to_utf8(const char *bytes, size_t length, struct buffer *out) {
    const char *wide = wide_encoding(bytes, length);
    if (wide)
        return convert(wide, bytes, length, out);
    if (text_is_utf8(bytes, length)) {
        buffer_append(out, bytes, length);
        return true;
    }
    if (looks_chinese((const unsigned char *)bytes, length) &&
        convert("GB18030", bytes, length, out))
        return true;
    return convert("WINDOWS-1252", bytes, length, out);
}

static bool is_binary(const struct buffer *text) {
    size_t controls = 0;
    for (size_t at = 0; at < text->length; at++) {
        unsigned char byte = (unsigned char)text->data[at];
        if (!byte)
            return true;
        controls += byte < '\t' || (byte > '\r' && byte < 0x1a);
    }
    return controls > text->length / 50;
}

bool text_decode(const char *bytes, size_t length, struct buffer *out, struct error *error) {
    struct buffer text = {0};
    if (!to_utf8(bytes, length, &text) || is_binary(&text)) {
        buffer_free(&text);
        return fail(error, "this is binary data, not text: save the file as UTF-8");
    }
    const char *at = buffer_text(&text);
    if (strncmp(at, "\xef\xbb\xbf", 3) == 0)
        at += 3;
    do {
        size_t line = strcspn(at, "\r");
        buffer_append(out, at, line);
        at += line;
        if (at[0] && at[1] != '\n')
            buffer_puts(out, "\n");
        at += at[0] != '\0';
    } while (*at);
    bool failed = text.failed || out->failed;
    buffer_free(&text);
    return !failed || fail(error, "out of memory while decoding text");
}
