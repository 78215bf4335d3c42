#include <stdint.h>
#include <string.h>
#include <strings.h>
#include <time.h>

#include "common/schema/schema.h"
#include "messages/schema.h"

struct checker {
    const json_t *named;
    bool is_strict;      /* nothing is tidied, and unknown members are refused */
    struct buffer place; /* such as devices[0].kind */
    struct error *error;
};

static bool check(struct checker *checker, const json_t *schema, json_t *value);

json_t *schema_resolve(const json_t *schema, const json_t *named) {
    const char *reference = json_get_text(schema, "$ref", NULL);
    if (!reference)
        return (json_t *)schema;
    return schema_resolve(json_object_get(named, reference + strlen(SCHEMA_REFERENCE_PREFIX)),
                          named);
}

bool schema_requires(const json_t *schema, const char *member) {
    size_t i;
    json_t *name;
    json_array_foreach(json_object_get(schema, "required"), i, name) {
        if (strcmp(json_string_value(name), member) == 0)
            return true;
    }
    return false;
}

static const char *place_of(const struct checker *checker) {
    return buffer_text(&checker->place);
}

static bool wrong_type(struct checker *checker, const char *type) {
    if (checker->place.length == 0 && strcmp(type, "object") == 0)
        return fail(checker->error, MSG(schema_needs_object));
    return fail(checker->error, MSG(schema_wrong_type, .name = place_of(checker), .type = type));
}

static bool check_amount(struct checker *checker, const json_t *schema, double amount) {
    const json_t *least = json_object_get(schema, "minimum");
    const json_t *most = json_object_get(schema, "maximum");
    const char *name = place_of(checker);
    if (least && amount < json_number_value(least))
        return fail(checker->error,
                    MSG(schema_too_small, .name = name, .least = json_integer_value(least)));
    return !most || amount <= json_number_value(most) ||
           fail(checker->error,
                MSG(schema_too_large, .name = name, .most = json_integer_value(most)));
}

static bool check_count(struct checker *checker, const json_t *schema, size_t size,
                        const char *least_keyword, const char *most_keyword, const char *unit) {
    int64_t count = (int64_t)size, least = json_get_integer(schema, least_keyword, 0);
    int64_t most = json_get_integer(schema, most_keyword, INT64_MAX);
    const char *name = place_of(checker);
    if (count < least)
        return fail(checker->error,
                    least == 1 ? MSG(schema_empty, .name = name)
                               : MSG(schema_too_few, .name = name, .least = least, .unit = unit));
    return count <= most || fail(checker->error, MSG(schema_too_many, .name = name, .count = count,
                                                     .unit = unit, .most = most));
}

static void add_to_list(struct buffer *list, const char *word) {
    buffer_printf(list, "%s%s", list->length ? ", " : "", word);
}

static bool check_word(struct checker *checker, const json_t *words, json_t *value) {
    size_t i;
    json_t *word;
    json_array_foreach(words, i, word) {
        if (strcasecmp(json_string_value(word), json_string_value(value)) == 0)
            return checker->is_strict || json_string_set(value, json_string_value(word)) == 0;
    }
    struct buffer list = {0};
    json_array_foreach(words, i, word) {
        add_to_list(&list, json_string_value(word));
    }
    error_set(checker->error,
              MSG(schema_not_listed, .name = place_of(checker), .words = buffer_text(&list)));
    buffer_free(&list);
    return false;
}

/* An instant without an offset would silently take the database's zone. */
static bool is_instant(const char *text) {
    struct tm parts = {0};
    const char *rest = strptime(text, "%Y-%m-%dT%H:%M:%S", &parts);
    if (rest && *rest == '.')
        rest += 1 + strspn(rest + 1, "0123456789");
    if (rest && (*rest == '+' || *rest == '-') && strlen(rest) == strlen("+00:00"))
        rest = strptime(rest + 1, "%H:%M", &(struct tm){0});
    else
        rest = rest && *rest == 'Z' ? rest + 1 : NULL;
    int day = parts.tm_mday;
    timegm(&parts); /* moves a 31st of April on to May */
    return rest && !*rest && parts.tm_mday == day && parts.tm_year >= 0;
}

/* The one pattern that the notation has. It keeps escape sequences out of people's terminals. */
static bool is_line(const unsigned char *text) {
    for (; *text; text++)
        if (*text < ' ' || *text == 0x7f || (*text == 0xc2 && text[1] < 0xa0))
            return false;
    return true;
}

static bool check_string(struct checker *checker, const json_t *schema, json_t *value) {
    const char *text = json_string_value(value);
    if (!text)
        return wrong_type(checker, "string");
    if (json_object_get(schema, "enum"))
        return check_word(checker, json_object_get(schema, "enum"), value);
    if (json_object_get(schema, "format") && !is_instant(text))
        return fail(checker->error, MSG(schema_not_instant, .name = place_of(checker)));
    if (json_object_get(schema, "pattern") && !is_line((const unsigned char *)text))
        return fail(checker->error, MSG(schema_not_line, .name = place_of(checker)));
    size_t characters = 0;
    for (; *text; text++)
        characters += (*text & 0xc0) != 0x80;
    return check_count(checker, schema, characters, "minLength", "maxLength", "characters") &&
           check_count(checker, schema, json_string_length(value), "x-minBytes", "x-maxBytes",
                       "bytes");
}

static bool check_array(struct checker *checker, const json_t *schema, json_t *value) {
    const json_t *items = schema_resolve(json_object_get(schema, "items"), checker->named);
    if (!json_is_array(value))
        return wrong_type(checker, json_says(items, "type", "string") ? "strings" : "array");
    size_t i, mark = checker->place.length;
    json_t *item;
    json_array_foreach(value, i, item) {
        buffer_printf(&checker->place, "[%zu]", i);
        bool good = check(checker, items, item);
        buffer_truncate(&checker->place, mark);
        if (!good)
            return false;
    }
    return check_count(checker, schema, json_array_size(value), "minItems", "maxItems", "entries");
}

static bool check_member(struct checker *checker, const json_t *schema, json_t *object,
                         const char *name, bool required) {
    size_t mark = checker->place.length;
    buffer_printf(&checker->place, "%s%s", mark ? "." : "", name);
    json_t *value = json_object_get(object, name);
    bool good =
        value ? check(checker, schema, value)
              : !required || fail(checker->error, MSG(schema_missing, .name = place_of(checker)));
    if (!good && !required && !checker->is_strict && json_is_null(value))
        good = json_object_del(object, name) == 0;
    buffer_truncate(&checker->place, mark);
    return good;
}

static bool check_names(struct checker *checker, json_t *members, json_t *object) {
    const char *name, *known;
    json_t *value;
    json_object_foreach(object, name, value) {
        if (json_object_get(members, name))
            continue;
        struct buffer list = {0};
        json_object_foreach(members, known, value) {
            add_to_list(&list, known);
        }
        buffer_printf(&checker->place, "%s%s", checker->place.length ? "." : "", name);
        error_set(checker->error,
                  MSG(schema_unknown, .name = place_of(checker), .known = buffer_text(&list)));
        buffer_free(&list);
        return false;
    }
    return true;
}

static bool check_object(struct checker *checker, const json_t *schema, json_t *value) {
    if (!json_is_object(value))
        return wrong_type(checker, "object");
    const char *name;
    json_t *member, *each = json_object_get(schema, "additionalProperties");
    json_t *members = json_object_get(schema, "properties");
    if (checker->is_strict && members && !each && !check_names(checker, members, value))
        return false;
    json_object_foreach(members, name, member) {
        if (!check_member(checker, member, value, name, schema_requires(schema, name)))
            return false;
    }
    json_object_foreach(json_is_object(each) ? value : NULL, name, member) {
        if (!check_member(checker, each, value, name, true))
            return false;
    }
    return check_count(checker, schema, json_object_size(value), "minProperties", "maxProperties",
                       "entries");
}

/* Tried from last to first, so that the error left is that of the main alternative. */
static bool check_alternatives(struct checker *checker, const json_t *choices, json_t *value) {
    for (size_t i = json_array_size(choices); i-- > 0;)
        if (check(checker, json_array_get(choices, i), value))
            return true;
    return false;
}

static bool check(struct checker *checker, const json_t *schema, json_t *value) {
    schema = schema_resolve(schema, checker->named);
    if (json_object_get(schema, "anyOf"))
        return check_alternatives(checker, json_object_get(schema, "anyOf"), value);
    const char *type = json_get_text(schema, "type", "any");
    if (strcmp(type, "string") == 0)
        return check_string(checker, schema, value);
    if (strcmp(type, "array") == 0)
        return check_array(checker, schema, value);
    if (strcmp(type, "object") == 0)
        return check_object(checker, schema, value);
    if (json_says(schema, "format", "expression"))
        return json_is_number(value) || json_is_string(value) || wrong_type(checker, "expression");
    if ((strcmp(type, "boolean") == 0 && !json_is_boolean(value)) ||
        (strcmp(type, "null") == 0 && !json_is_null(value)) ||
        (strcmp(type, "integer") == 0 && !json_is_integer(value)) ||
        (strcmp(type, "number") == 0 && !json_is_number(value)))
        return wrong_type(checker, type);
    return check_amount(checker, schema, json_number_value(value));
}

bool schema_validate(const json_t *schema, const json_t *named, json_t *value,
                     struct error *error) {
    struct checker checker = {.named = named, .error = error};
    bool good = check(&checker, schema, value);
    buffer_free(&checker.place);
    return good;
}

bool schema_check(const json_t *value, const char *notation, struct error *error) {
    struct checker checker = {.is_strict = true, .error = error};
    json_t *schema = schema_compile(notation, NULL, error);
    bool good = schema && check(&checker, schema, (json_t *)value);
    buffer_free(&checker.place);
    json_decref(schema);
    return good;
}

bool schema_check_members(const json_t *value, struct buffer *members, struct error *error) {
    struct buffer notation = {0};
    buffer_printf(&notation, "{%s}", buffer_text(members));
    bool good = members->failed || notation.failed
                    ? fail(error, MSG(out_of_memory))
                    : schema_check(value, buffer_text(&notation), error);
    buffer_free(&notation);
    buffer_free(members);
    return good;
}

bool schema_choose(const char *name, const char *word, const char *const *words, size_t *out,
                   struct error *error) {
    for (*out = 0; words[*out]; ++*out)
        if (strcasecmp(words[*out], word) == 0)
            return true;
    struct buffer list = {0};
    for (; *words; words++)
        add_to_list(&list, *words);
    error_set(error,
              MSG(schema_not_chosen, .name = name, .given = word, .words = buffer_text(&list)));
    buffer_free(&list);
    return false;
}
