#include <math.h>
#include <string.h>
#include <strings.h>
#include <time.h>

#include "server/http/schema.h"

struct checker {
    const json_t *named;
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

static bool must(struct checker *checker, const char *demand) {
    if (checker->place.length == 0)
        return fail(checker->error, "The body must %s.", demand);
    return fail(checker->error, "\"%s\" must %s.", buffer_text(&checker->place), demand);
}

static bool check_range(struct checker *checker, const json_t *schema, double amount,
                        const char *least_keyword, const char *most_keyword, const char *unit) {
    double least = json_get_number(schema, least_keyword, -INFINITY);
    double most = json_get_number(schema, most_keyword, INFINITY);
    if (amount >= least && amount <= most)
        return true;
    char demand[96];
    snprintf(demand, sizeof demand, "%s at %s %.0f%s", *unit ? "have" : "be",
             amount < least ? "least" : "most", amount < least ? least : most, unit);
    return must(checker, amount == 0 && least == 1 && *unit ? "not be empty" : demand);
}

static bool check_word(struct checker *checker, const json_t *words, json_t *value) {
    struct error demand = {.message = "be one of"};
    size_t i;
    json_t *word;
    json_array_foreach(words, i, word) {
        const char *text = json_string_value(word);
        if (strcasecmp(text, json_string_value(value)) == 0)
            return json_string_set(value, text) == 0;
        error_set(&demand, "%s%s %s", demand.message, i ? "," : "", text);
    }
    return must(checker, demand.message);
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
        return must(checker, "be a string");
    if (json_object_get(schema, "enum"))
        return check_word(checker, json_object_get(schema, "enum"), value);
    if (json_object_get(schema, "format") && !is_instant(text))
        return must(checker, "be an instant with its offset, such as 2030-01-31T09:00:00+08:00");
    if (json_object_get(schema, "pattern") && !is_line((const unsigned char *)text))
        return must(checker, "be one line, with no control characters");
    size_t characters = 0;
    for (; *text; text++)
        characters += (*text & 0xc0) != 0x80;
    return check_range(checker, schema, (double)characters, "minLength", "maxLength",
                       " characters");
}

static bool check_array(struct checker *checker, const json_t *schema, json_t *value) {
    if (!json_is_array(value))
        return must(checker, "be an array");
    size_t i, mark = checker->place.length;
    json_t *item;
    json_array_foreach(value, i, item) {
        buffer_printf(&checker->place, "[%zu]", i);
        bool good = check(checker, json_object_get(schema, "items"), item);
        buffer_truncate(&checker->place, mark);
        if (!good)
            return false;
    }
    return check_range(checker, schema, (double)json_array_size(value), "minItems", "maxItems",
                       " items");
}

static bool check_member(struct checker *checker, const json_t *schema, json_t *object,
                         const char *name, bool required) {
    size_t mark = checker->place.length;
    buffer_printf(&checker->place, "%s%.100s", mark ? "." : "", name);
    json_t *value = json_object_get(object, name);
    bool good = value ? check(checker, schema, value) : !required || must(checker, "be given");
    if (!good && !required && json_is_null(value))
        good = json_object_del(object, name) == 0;
    buffer_truncate(&checker->place, mark);
    return good;
}

static bool check_object(struct checker *checker, const json_t *schema, json_t *value) {
    if (!json_is_object(value))
        return must(checker, "be an object");
    const char *name;
    json_t *member, *each = json_object_get(schema, "additionalProperties");
    json_object_foreach(json_object_get(schema, "properties"), name, member) {
        if (!check_member(checker, member, value, name, schema_requires(schema, name)))
            return false;
    }
    json_object_foreach(json_is_object(each) ? value : NULL, name, member) {
        if (!check_member(checker, each, value, name, true))
            return false;
    }
    return true;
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
    if (strcmp(type, "boolean") == 0)
        return json_is_boolean(value) || must(checker, "be true or false");
    if (strcmp(type, "null") == 0)
        return json_is_null(value) || must(checker, "be null");
    if (strcmp(type, "integer") == 0 && !json_is_integer(value))
        return must(checker, "be a whole number");
    if (strcmp(type, "number") == 0 && !json_is_number(value))
        return must(checker, "be a number");
    return check_range(checker, schema, json_number_value(value), "minimum", "maximum", "");
}

bool schema_validate(const json_t *schema, const json_t *named, json_t *value,
                     struct error *error) {
    struct checker checker = {.named = named, .error = error};
    bool good = check(&checker, schema, value);
    buffer_free(&checker.place);
    return good;
}
