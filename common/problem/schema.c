#include "common/problem/schema.h"

#include <string.h>
#include <strings.h>

#include "common/buffer.h"

static const char *const kind_names[] = {
    [FIELD_TEXT] = "a string that is not empty",
    [FIELD_TEXTS] = "an array of strings, each of 1 to 2000 bytes",
    [FIELD_INTEGER] = "an integer",
    [FIELD_NUMBER] = "a number",
    [FIELD_EXPRESSION] = "a number or an expression in quotes",
    [FIELD_FLAG] = "true or false",
    [FIELD_ARRAY] = "an array",
    [FIELD_OBJECT] = "an object",
};

static bool is_texts(const json_t *value) {
    for (size_t i = 0; i < json_array_size(value); i++) {
        size_t length = json_string_length(json_array_get(value, i));
        if (length == 0 || length > FIELD_TEXT_LIMIT)
            return false;
    }
    return json_is_array(value);
}

static bool has_kind(const json_t *value, enum field_kind kind) {
    switch (kind) {
    case FIELD_TEXT:
        return json_string_length(value) > 0;
    case FIELD_TEXTS:
        return is_texts(value);
    case FIELD_INTEGER:
        return json_is_integer(value);
    case FIELD_NUMBER:
        return json_is_number(value);
    case FIELD_EXPRESSION:
        return json_is_number(value) || json_is_string(value);
    case FIELD_FLAG:
        return json_is_boolean(value);
    case FIELD_ARRAY:
        return json_is_array(value);
    case FIELD_OBJECT:
        return json_is_object(value);
    }
    return false;
}

static bool check_field(const json_t *value, const struct field *field, struct error *error) {
    if (!value)
        return !field->required || fail(error, "\"%s\" is missing", field->name);
    if (!has_kind(value, field->kind))
        return fail(error, "\"%s\" must be %s", field->name, kind_names[field->kind]);
    size_t size = json_string_length(value) + json_array_size(value) + json_object_size(value);
    if (field->limit && size > field->limit)
        return fail(error, "\"%s\" has %zu %s, and the limit is %zu", field->name, size,
                    json_is_string(value) ? "bytes" : "entries", field->limit);
    return true;
}

static bool check_name(const char *name, const struct field *fields, struct error *error) {
    for (const struct field *field = fields; field->name; field++)
        if (strcmp(field->name, name) == 0)
            return true;
    struct buffer known = {0};
    for (const struct field *field = fields; field->name; field++)
        buffer_printf(&known, "%s%s", field == fields ? "" : ", ", field->name);
    error_set(error, "\"%.64s\" is not known here; the members are %s", name, buffer_text(&known));
    buffer_free(&known);
    return false;
}

bool schema_check(const json_t *object, const struct field *fields, struct error *error) {
    if (!json_is_object(object))
        return fail(error, "an object is needed");
    const char *name;
    const json_t *value;
    json_object_foreach((json_t *)object, name, value) {
        if (!check_name(name, fields, error))
            return false;
    }
    for (const struct field *field = fields; field->name; field++)
        if (!check_field(json_object_get(object, field->name), field, error))
            return false;
    return true;
}

bool schema_choose(const char *what, const char *word, const char *const *words, size_t *out,
                   struct error *error) {
    for (*out = 0; words[*out]; ++*out)
        if (strcasecmp(words[*out], word) == 0)
            return true;
    struct buffer known = {0};
    for (size_t i = 0; words[i]; i++)
        buffer_printf(&known, "%s%s", i == 0 ? "" : words[i + 1] ? ", " : " or ", words[i]);
    error_set(error, "the %s \"%.64s\" is not %s", what, word, buffer_text(&known));
    buffer_free(&known);
    return false;
}
