#include "server/http/target.h"

#include <ctype.h>
#include <microhttpd.h>
#include <stdlib.h>
#include <string.h>

#include "common/text.h"

/* libmicrohttpd's decoder ends a text at %00 or at a last, incomplete escape, and says nothing. */
static bool has_sound_escapes(const char *text) {
    for (; (text = strchr(text, '%')); text += 3)
        if (!isxdigit((unsigned char)text[1]) || !isxdigit((unsigned char)text[2]) ||
            strncmp(text, "%00", 3) == 0)
            return false;
    return true;
}

static bool is_utf8(const char *text) {
    return text_is_utf8(text, strlen(text));
}

static const char *decode(struct arena *arena, const char *text, size_t length) {
    char *copy = arena_copy(arena, text, length);
    if (!has_sound_escapes(copy))
        return NULL;
    MHD_http_unescape(copy);
    return is_utf8(copy) ? copy : NULL;
}

bool target_read_path(struct arena *arena, const char *target, struct segments *out) {
    out->count = 0;
    if (*target != '/')
        return false;
    while (*target == '/') {
        size_t length = strcspn(++target, "/?");
        if (length == 0)
            continue;
        const char *segment = decode(arena, target, length);
        if (!segment || out->count == SEGMENT_LIMIT)
            return false;
        out->text[out->count++] = segment;
        target += length;
    }
    return true;
}

bool target_has_sound_query(const struct request *request) {
    for (const struct field *field = request->query_fields; field; field = field->next)
        if (!is_utf8(field->name) || !is_utf8(field->value))
            return false;
    return has_sound_escapes(request->target);
}

bool target_read_integer(const char *text, int64_t *out) {
    const char *digits = text + (*text == '-');
    size_t count = strspn(digits, "0123456789");
    *out = strtoll(text, NULL, 10);
    return count > 0 && count <= 18 && !digits[count];
}
