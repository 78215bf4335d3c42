#include "server/import/names.h"

#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#define END_OF_FILE_MARK 0x1a
#define ZERO_WIDTH_NON_JOINER 0x200c
#define ZERO_WIDTH_JOINER 0x200d
#define FIRST_TAG 0xe0020

/* Joiners and tags are left, because they shape Persian words and emoji. */
static bool is_invisible(int32_t code) {
    return utf8proc_category(code) == UTF8PROC_CATEGORY_CF && code != ZERO_WIDTH_NON_JOINER &&
           code != ZERO_WIDTH_JOINER && code < FIRST_TAG;
}

static bool is_space(int32_t code) {
    return utf8proc_category(code) == UTF8PROC_CATEGORY_ZS;
}

static bool is_blank(int32_t code) {
    return is_space(code) || is_invisible(code) || code == '\t' || code == '\n' ||
           code == END_OF_FILE_MARK;
}

/* The bytes of the character at `text`. What is not UTF-8 counts a byte at a time. */
static size_t read_character(const char *text, size_t length, int32_t *code) {
    utf8proc_ssize_t size = utf8proc_iterate((const uint8_t *)text, (utf8proc_ssize_t)length, code);
    return size > 0 ? (size_t)size : 1;
}

json_t *name_trim(const char *text, size_t length) {
    size_t start = 0, end = 0;
    for (size_t at = 0, size; at < length; at += size) {
        int32_t code;
        size = read_character(text + at, length - at, &code);
        if (is_blank(code))
            continue;
        start = end ? start : at;
        end = at + size;
    }
    return json_textn(text + start, end - start);
}

static void append_evenly_spaced(struct buffer *out, const char *text, size_t length) {
    bool after_space = false;
    for (size_t at = 0, size; at < length; at += size) {
        int32_t code;
        size = read_character(text + at, length - at, &code);
        if (is_space(code)) {
            after_space = true;
        } else if (!is_invisible(code)) {
            buffer_puts(out, after_space ? " " : "");
            buffer_append(out, text + at, size);
            after_space = false;
        }
    }
}

static json_t *normalised(const char *text, utf8proc_option_t options) {
    if (!text)
        return json_null();
    json_t *trimmed = name_trim(text, strlen(text));
    struct buffer spaced = {0};
    append_evenly_spaced(&spaced, json_string_value(trimmed), json_string_length(trimmed));
    uint8_t *mapped = NULL;
    utf8proc_map((const uint8_t *)buffer_text(&spaced), 0, &mapped,
                 UTF8PROC_NULLTERM | UTF8PROC_STABLE | UTF8PROC_COMPOSE | options);
    json_t *name = json_text(mapped ? (char *)mapped : buffer_text(&spaced));
    free(mapped);
    buffer_free(&spaced);
    json_decref(trimmed);
    return name;
}

json_t *name_tidy(const char *text) {
    return normalised(text, 0);
}

json_t *name_key(const char *text) {
    return normalised(text, UTF8PROC_CASEFOLD | UTF8PROC_COMPAT | UTF8PROC_IGNORE | UTF8PROC_LUMP);
}

bool names_agree(const char *one, const char *other) {
    json_t *a = normalised(one, UTF8PROC_CASEFOLD), *b = normalised(other, UTF8PROC_CASEFOLD);
    bool agree = json_equal(a, b);
    json_decref(a);
    json_decref(b);
    return agree;
}
