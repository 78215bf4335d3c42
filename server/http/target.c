#include "server/http/target.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "common/text.h"

static const char *decode(struct arena *arena, const char *text, size_t length, bool in_query) {
    char *decoded = arena_allocate(arena, length + 1);
    size_t used = 0;
    for (size_t at = 0; at < length; at++) {
        if (text[at] != '%') {
            decoded[used++] = (char)(in_query && text[at] == '+' ? ' ' : text[at]);
            continue;
        }
        if (length - at < 3 || !isxdigit((unsigned char)text[at + 1]) ||
            !isxdigit((unsigned char)text[at + 2]))
            return NULL;
        decoded[used++] = (char)strtol((char[]){text[at + 1], text[at + 2], 0}, NULL, 16);
        at += 2;
    }
    return strlen(decoded) == used && text_is_utf8(decoded, used) ? decoded : NULL;
}

bool target_read_path(struct arena *arena, const char *target, struct segments *out) {
    out->count = 0;
    if (*target != '/')
        return false;
    while (*target == '/') {
        size_t length = strcspn(++target, "/?");
        if (length == 0)
            continue;
        const char *segment = decode(arena, target, length, false);
        if (!segment || out->count == SEGMENT_LIMIT)
            return false;
        out->text[out->count++] = segment;
        target += length;
    }
    return true;
}

bool target_read_query(struct arena *arena, const char *target, struct field **out) {
    *out = NULL;
    for (const char *at = strchr(target, '?'); at; at = strchr(at, '&')) {
        size_t length = strcspn(++at, "&"), name_length = strcspn(at, "=&");
        size_t value_start = name_length < length ? name_length + 1 : length;
        const char *name = decode(arena, at, name_length, true);
        const char *value = decode(arena, at + value_start, length - value_start, true);
        if (!name || !value)
            return false;
        fields_add(arena, out, name, value);
    }
    return true;
}

bool target_read_integer(const char *text, int64_t *out) {
    const char *digits = text + (*text == '-');
    size_t count = strspn(digits, "0123456789");
    *out = strtoll(text, NULL, 10);
    return count > 0 && count <= 18 && !digits[count];
}

void fields_add(struct arena *arena, struct field **fields, const char *name, const char *value) {
    struct field *field = arena_allocate(arena, sizeof *field);
    *field = (struct field){name, value, *fields};
    *fields = field;
}
