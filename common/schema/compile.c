#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "common/schema/schema.h"
#include "messages/schema.h"

struct parser {
    const char *at;
    const json_t *named;
    bool has_failed; /* parsing then winds down */
    struct error *error;
};

struct word {
    char text[64];
};

static const struct primitive {
    const char *word, *type, *least, *most, *format, *pattern;
} primitives[] = {
    {"string", "string", .least = "minLength", .most = "maxLength"},
    {"line", "string", "minLength", "maxLength", .pattern = "^[^\\x00-\\x1f\\x7f-\\x9f]*$"},
    {"bytes", "string", .least = "x-minBytes", .most = "x-maxBytes"},
    {"expression", .format = "expression"},
    {"int", "integer", .least = "minimum", .most = "maximum"},
    {"number", "number", .least = "minimum", .most = "maximum"},
    {"time", "string", .format = "date-time"},
    {"bool", .type = "boolean"},
    {"null", .type = "null"},
    {"object", "object", .least = "minProperties", .most = "maxProperties"},
    {"any", .type = NULL},
};

static json_t *parse_type(struct parser *parser);

static void complain(struct parser *parser, struct message problem) {
    if (!parser->has_failed)
        error_set(parser->error, MSG(notation_wrong, .cause = problem, .rest = parser->at));
    parser->has_failed = true;
}

static bool take(struct parser *parser, const char *symbol) {
    parser->at += strspn(parser->at, " \n");
    if (parser->has_failed || strncmp(parser->at, symbol, strlen(symbol)) != 0)
        return false;
    parser->at += strlen(symbol);
    return true;
}

static void expect(struct parser *parser, const char *symbol) {
    if (!take(parser, symbol))
        complain(parser, MSG(notation_lacks_symbol, .symbol = symbol));
}

static struct word take_word(struct parser *parser) {
    struct word word = {0};
    take(parser, "");
    for (size_t i = 0; i + 1 < sizeof word.text && (isalnum(*parser->at) || *parser->at == '_');)
        word.text[i++] = *parser->at++;
    return word;
}

static json_t *take_quoted(struct parser *parser, const char *quote) {
    size_t length = strcspn(parser->at, quote);
    json_t *text = json_stringn(parser->at, length);
    parser->at += length;
    expect(parser, quote);
    return text;
}

static void parse_bound(struct parser *parser, json_t *schema, const char *keyword) {
    char *end;
    json_int_t bound = strtoll(parser->at, &end, 10);
    if (end != parser->at)
        json_object_set_new(schema, keyword, json_integer(bound));
    parser->at = end;
}

static void parse_range(struct parser *parser, json_t *schema, const char *least,
                        const char *most) {
    if (!take(parser, "("))
        return;
    parse_bound(parser, schema, least);
    expect(parser, "..");
    parse_bound(parser, schema, most);
    expect(parser, ")");
}

static void parse_spread(struct parser *parser, json_t *schema) {
    struct word name = take_word(parser);
    json_t *other = json_object_get(parser->named, name.text);
    if (!*name.text || json_get_flag(other, "additionalProperties"))
        json_object_set(schema, "additionalProperties", json_true());
    if (*name.text && !other)
        complain(parser, MSG(notation_type_unknown, .name = name.text));
    json_object_update(json_object_get(schema, "properties"), json_object_get(other, "properties"));
    json_array_extend(json_object_get(schema, "required"), json_object_get(other, "required"));
}

/* A word in quotes, a whole number, true or false. */
static json_t *parse_literal(struct parser *parser) {
    if (take(parser, "'"))
        return take_quoted(parser, "'");
    if (take(parser, "true"))
        return json_true();
    if (take(parser, "false"))
        return json_false();
    char *end;
    json_int_t number = strtoll(parser->at, &end, 10);
    if (end == parser->at)
        complain(parser, MSG(notation_lacks_default));
    parser->at = end;
    return json_integer(number);
}

static void parse_member(struct parser *parser, json_t *schema) {
    struct word name = take_word(parser);
    if (!take(parser, "?") && !schema_requires(schema, name.text))
        json_array_append_new(json_object_get(schema, "required"), json_string(name.text));
    expect(parser, ":");
    json_t *type = parse_type(parser);
    if (take(parser, "="))
        json_object_set_new(type, "default", parse_literal(parser));
    if (take(parser, "`"))
        json_object_set_new(type, "description", take_quoted(parser, "`"));
    json_object_set_new(json_object_get(schema, "properties"), name.text, type);
}

static json_t *parse_object(struct parser *parser) {
    json_t *schema = json_pack("{s:s, s:{}, s:[]}", "type", "object", "properties", "required");
    do {
        if (take(parser, "}"))
            return schema;
        if (take(parser, "..."))
            parse_spread(parser, schema);
        else
            parse_member(parser, schema);
    } while (take(parser, ","));
    expect(parser, "}");
    return schema;
}

static json_t *parse_word(struct parser *parser) {
    struct word word = take_word(parser);
    for (size_t i = 0; i < COUNT_OF(primitives); i++) {
        const struct primitive *primitive = &primitives[i];
        if (strcmp(word.text, primitive->word) != 0)
            continue;
        json_t *schema = json_pack("{s:s*, s:s*, s:s*}", "type", primitive->type, "format",
                                   primitive->format, "pattern", primitive->pattern);
        if (primitive->least)
            parse_range(parser, schema, primitive->least, primitive->most);
        return schema;
    }
    if (!json_object_get(parser->named, word.text))
        complain(parser, MSG(notation_type_unknown, .name = word.text));
    return json_pack("{s:s+}", "$ref", SCHEMA_REFERENCE_PREFIX, word.text);
}

static json_t *parse_enclosed(struct parser *parser, const char *closing) {
    json_t *schema = parse_type(parser);
    expect(parser, closing);
    return schema;
}

static json_t *parse_alternative(struct parser *parser) {
    json_t *schema;
    if (take(parser, "{"))
        schema = parse_object(parser);
    else if (take(parser, "("))
        schema = parse_enclosed(parser, ")");
    else if (take(parser, "map<"))
        schema = json_pack("{s:s, s:o}", "type", "object", "additionalProperties",
                           parse_enclosed(parser, ">"));
    else if (take(parser, "'"))
        schema = json_pack("{s:s, s:[o]}", "type", "string", "enum", take_quoted(parser, "'"));
    else
        schema = parse_word(parser);
    while (take(parser, "[]")) {
        schema = json_pack("{s:s, s:o}", "type", "array", "items", schema);
        parse_range(parser, schema, "minItems", "maxItems");
    }
    return schema;
}

/* Listed words that follow one another become one enum. */
static json_t *parse_type(struct parser *parser) {
    json_t *choices = json_array(), *words = NULL;
    do {
        json_t *choice = parse_alternative(parser), *word = json_object_get(choice, "enum");
        if (words && word) {
            json_array_extend(words, word);
            json_decref(choice);
        } else {
            words = word;
            json_array_append_new(choices, choice);
        }
    } while (take(parser, "|"));
    json_t *schema = json_array_size(choices) == 1 ? json_incref(json_array_get(choices, 0))
                                                   : json_pack("{s:O}", "anyOf", choices);
    json_decref(choices);
    return schema;
}

json_t *schema_compile(const char *notation, const json_t *named, struct error *error) {
    struct parser parser = {.at = notation, .named = named, .error = error};
    json_t *schema = parse_type(&parser);
    if (*parser.at)
        complain(&parser, MSG(notation_goes_on));
    if (!parser.has_failed)
        return schema;
    json_decref(schema);
    return NULL;
}
