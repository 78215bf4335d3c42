#include "common/message/show.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/json.h"
#include "common/message/catalogue.h"
#include "messages/common.h"

/* Each level is two of JSON, and a result must stay within JSON_DEPTH_LIMIT. */
#define DEPTH_LIMIT 10

struct key {
    char text[64];
};

static struct key key_beside(const char *key, const char *ending) {
    struct key beside;
    snprintf(beside.text, sizeof beside.text, "%s_%s", key, ending);
    return beside;
}

static json_t *english_of(const json_t *tree) {
    struct buffer english = {0};
    catalogue_write(tree, &english);
    json_t *text = json_text(buffer_text(&english));
    buffer_free(&english);
    return text;
}

/* Reads the arguments that follow a message's part. The result is {code, arguments}. */
static json_t *read_tree(const struct message *message, size_t *at, const char *code, int depth) {
    json_t *arguments = json_object();
    char kind;
    const char *name, *value;
    while (message_next_part(message, at, &kind, &name, &value) && kind != MESSAGE_END)
        json_object_set_new(arguments, name,
                            kind == MESSAGE_NESTED    ? read_tree(message, at, value, depth + 1)
                            : kind == MESSAGE_INTEGER ? json_integer(strtoll(value, NULL, 10))
                            : kind == MESSAGE_REAL    ? json_float(strtod(value, NULL))
                                                      : json_text(value));
    json_t *tree = json_pack("{s:o, s:o}", "code", json_text(code), "arguments", arguments);
    if (depth != DEPTH_LIMIT)
        return tree;
    json_t *text = english_of(tree);
    json_decref(tree);
    return text;
}

static json_t *tree_of(const struct message *message) {
    size_t at = 0;
    char kind;
    const char *name, *code;
    return message_next_part(message, &at, &kind, &name, &code) ? read_tree(message, &at, code, 0)
                                                                : NULL;
}

struct message_text message_english(struct message message) {
    json_t *tree = tree_of(&message), *text = english_of(tree);
    struct message_text english;
    snprintf(english.text, sizeof english.text, "%s", text ? json_string_value(text) : "");
    json_decref(text);
    json_decref(tree);
    return english;
}

static void set_beside(json_t *object, const char *key, const json_t *tree, const char *member) {
    if (tree)
        json_object_set(object, key_beside(key, member).text, json_object_get(tree, member));
    else
        json_object_del(object, key_beside(key, member).text);
}

json_t *json_set_message(json_t *object, const char *key, struct message message) {
    json_t *tree = tree_of(&message);
    json_object_set_new(object, key, tree ? english_of(tree) : json_null());
    set_beside(object, key, tree, "code");
    set_beside(object, key, tree, "arguments");
    json_decref(tree);
    return object;
}

static bool pack(const json_t *code, const json_t *values, int depth, struct message *out);

/* Text may stand for a message, as it does for an empty one and past DEPTH_LIMIT. */
static bool read_argument(const json_t *value, int depth, struct message_argument *argument,
                          struct message *inner) {
    if (argument->kind == MESSAGE_NESTED && json_is_object(value)) {
        argument->message = inner;
        return pack(json_object_get(value, "code"), json_object_get(value, "arguments"), depth + 1,
                    inner);
    }
    if (argument->kind == MESSAGE_INTEGER) {
        argument->integer = json_integer_value(value);
        return json_is_integer(value);
    }
    if (argument->kind == MESSAGE_REAL) {
        argument->real = json_is_string(value) ? strtod(json_string_value(value), NULL)
                                               : json_number_value(value);
        return json_is_number(value) || json_is_string(value);
    }
    argument->kind = MESSAGE_TEXT;
    argument->text = json_string_value(value);
    return argument->text != NULL;
}

static bool pack(const json_t *code, const json_t *values, int depth, struct message *out) {
    const struct catalogue_entry *entry =
        json_is_string(code) ? catalogue_find(json_string_value(code)) : NULL;
    struct message_argument arguments[CATALOGUE_ARGUMENT_LIMIT];
    struct message *inner = calloc(CATALOGUE_ARGUMENT_LIMIT, sizeof *inner);
    bool fits = entry && inner && depth < DEPTH_LIMIT;
    size_t count = 0;
    for (; fits && entry->arguments[count]; count++) {
        const char *wanted = entry->arguments[count];
        arguments[count] = (struct message_argument){.kind = wanted[0], .name = wanted + 1};
        fits = read_argument(json_object_get(values, wanted + 1), depth, &arguments[count],
                             &inner[count]);
    }
    if (fits)
        *out = message_make(entry->code, arguments, count);
    free(inner);
    return fits;
}

struct message json_get_message(const json_t *object, const char *key) {
    struct message message = {0};
    const char *text = json_get_text(object, key, "");
    if (!pack(json_object_get(object, key_beside(key, "code").text),
              json_object_get(object, key_beside(key, "arguments").text), 0, &message) &&
        text[0])
        message = MSG(verbatim, .text = text);
    return message;
}

bool message_accept(const void *bytes, size_t size, struct message *out) {
    struct message sent = {0};
    memcpy(sent.parts, bytes, size < sizeof sent.parts ? size : sizeof sent.parts);
    json_t *tree = tree_of(&sent);
    bool fits = pack(json_object_get(tree, "code"), json_object_get(tree, "arguments"), 0, out);
    json_decref(tree);
    return fits;
}
