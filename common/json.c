#include "common/json.h"

#include <math.h>
#include <string.h>

#include "common/text.h"
#include "messages/files.h"

json_t *json_textn(const char *bytes, size_t length) {
    struct buffer repaired = {0};
    text_append_repaired(&repaired, bytes, length);
    json_t *value = json_stringn_nocheck(buffer_text(&repaired), repaired.length);
    buffer_free(&repaired);
    return value;
}

json_t *json_text(const char *text) {
    return text ? json_textn(text, strlen(text)) : json_null();
}

json_t *json_float(double value) {
    if (isfinite(value))
        return json_real(value);
    return json_string(isnan(value) ? "nan" : value > 0 ? "inf" : "-inf");
}

static bool too_deep(const char *bytes, size_t length) {
    int depth = 0;
    bool quoted = false;
    for (size_t at = 0; at < length && depth <= JSON_DEPTH_LIMIT; at++) {
        char byte = bytes[at];
        if (quoted && byte == '\\')
            at++;
        else if (byte == '"')
            quoted = !quoted;
        else if (!quoted)
            depth += (byte == '[' || byte == '{') - (byte == ']' || byte == '}');
    }
    return depth > JSON_DEPTH_LIMIT;
}

json_t *json_parse(const char *bytes, size_t length, struct error *error) {
    if (length >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0) {
        bytes += 3;
        length -= 3;
    }
    if (too_deep(bytes, length)) {
        error_set(error, MSG(json_too_deep, .limit = JSON_DEPTH_LIMIT));
        return NULL;
    }
    json_error_t cause;
    json_t *value = json_loadb(length ? bytes : "", length, JSON_REJECT_DUPLICATES, &cause);
    if (!value && json_error_code(&cause) == json_error_null_character)
        error_set(error, MSG(json_has_nul, .line = cause.line));
    else if (!value)
        error_set(error, MSG(json_broken, .line = cause.line, .column = cause.column,
                             .words = cause.text));
    return value;
}

static int append_piece(const char *bytes, size_t length, void *out) {
    buffer_append(out, bytes, length);
    return 0;
}

void json_append(struct buffer *out, const json_t *value) {
    if (json_dump_callback(value, append_piece, out, JSON_COMPACT | JSON_ENCODE_ANY) != 0)
        out->failed = true;
}

const char *json_get_text(const json_t *object, const char *key, const char *fallback) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : fallback;
}

json_int_t json_get_integer(const json_t *object, const char *key, json_int_t fallback) {
    const json_t *member = json_object_get(object, key);
    return json_is_integer(member) ? json_integer_value(member) : fallback;
}

double json_get_number(const json_t *object, const char *key, double fallback) {
    const json_t *member = json_object_get(object, key);
    return json_is_number(member) ? json_number_value(member) : fallback;
}

bool json_get_flag(const json_t *object, const char *key) {
    return json_is_true(json_object_get(object, key));
}

bool json_says(const json_t *object, const char *key, const char *text) {
    const char *found = json_get_text(object, key, NULL);
    return found && strcmp(found, text) == 0;
}
