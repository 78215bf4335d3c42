#include "server/http/input.h"

#include <string.h>

#include "common/schema/schema.h"
#include "messages/http.h"

/* The layout of every member of the kind list. */
struct list {
    size_t count;
    const void *items;
};

/* The JSON type that each kind holds. */
static const char *const type_of_kind[] = {[INPUT_TEXT] = "string",   [INPUT_INTEGER] = "integer",
                                           [INPUT_NUMBER] = "number", [INPUT_FLAG] = "boolean",
                                           [INPUT_OBJECT] = "object", [INPUT_LIST] = "array"};

static const char *members_notation(struct arena *arena, const struct input *input) {
    const char *text = "";
    for (const struct input_member *member = input->members; member->name; member++) {
        const char *part = member->inner ? members_notation(arena, member->inner) : NULL;
        if (member->kind != INPUT_SPREAD)
            part = arena_printf(arena, "%s%s: %s%s", member->name, member->is_required ? "" : "?",
                                part ? arena_printf(arena, "{%s}", part) : "", member->notation);
        text = arena_printf(arena, "%s%s%s", text, *text ? ", " : "", part);
    }
    return text;
}

static const json_t *schema_of_member(const json_t *schema, const struct input_member *member) {
    return member->kind == INPUT_SPREAD
               ? schema
               : json_object_get(json_object_get(schema, "properties"), member->name);
}

static const json_t *schema_of_inner(const json_t *schema, const struct input_member *member) {
    const json_t *own = schema_of_member(schema, member);
    return member->kind == INPUT_LIST ? json_object_get(own, "items") : own;
}

/* Whether each value of the schema is null or of this JSON type. */
static bool holds(const char *type, const json_t *schema, const json_t *named) {
    schema = schema_resolve(schema, named);
    const json_t *choices = json_object_get(schema, "anyOf");
    for (size_t i = 0; i < json_array_size(choices); i++)
        if (!holds(type, json_array_get(choices, i), named))
            return false;
    return choices || json_says(schema, "type", type) || json_says(schema, "type", "null");
}

static bool check_member(const struct input_member *member, const json_t *schema,
                         const json_t *named, struct error *error) {
    if (member->kind == INPUT_SPREAD)
        return true;
    if (member->kind != INPUT_JSON && !holds(type_of_kind[member->kind], schema, named))
        return fail(error, MSG(api_kind_wrong, .name = member->name));
    json_t *fallback = json_object_get(schema, "default");
    return !fallback || schema_validate(schema, named, fallback, NULL) ||
           fail(error, MSG(api_default_wrong, .name = member->name));
}

static bool check_members(const struct input *input, const json_t *schema, const json_t *named,
                          struct error *error) {
    for (const struct input_member *member = input->members; member->name; member++)
        if (!check_member(member, schema_of_member(schema, member), named, error) ||
            (member->inner &&
             !check_members(member->inner, schema_of_inner(schema, member), named, error)))
            return false;
    return true;
}

json_t *input_compile(struct arena *arena, const struct input *input, const json_t *named,
                      struct error *error) {
    struct arena scratch = {0};
    const char *notation = arena_printf(&scratch, "{%s}", members_notation(&scratch, input));
    json_t *schema = arena_keep(arena, schema_compile(notation, named, error));
    arena_clear(&scratch);
    return schema && check_members(input, schema, named, error) ? schema : NULL;
}

static json_t *read_into(struct arena *arena, const struct input *input, const json_t *schema,
                         json_t *object, char *out);

static struct list read_list(struct arena *arena, const struct input *input, const json_t *schema,
                             const json_t *array) {
    size_t count = json_array_size(array);
    char *items = arena_allocate(arena, count * input->size);
    for (size_t i = 0; i < count; i++)
        read_into(arena, input, schema, json_array_get(array, i), items + i * input->size);
    return (struct list){count, items};
}

static void read_member(struct arena *arena, const struct input_member *member,
                        const json_t *schema, json_t *value, void *out) {
    switch (member->kind) {
    case INPUT_TEXT:
        *(const char **)out = json_string_value(value);
        break;
    case INPUT_INTEGER:
        *(int64_t *)out = json_integer_value(value);
        break;
    case INPUT_NUMBER:
        *(double *)out = json_number_value(value);
        break;
    case INPUT_FLAG:
        *(bool *)out = json_is_true(value);
        break;
    case INPUT_JSON:
        *(json_t **)out = json_is_null(value) ? NULL : value;
        break;
    case INPUT_LIST: {
        struct list list = read_list(arena, member->inner, schema, value);
        memcpy(out, &list, sizeof list);
        break;
    }
    default:
        read_into(arena, member->inner, schema, value, out);
    }
}

/* Returns the struct's `given`. */
static json_t *read_into(struct arena *arena, const struct input *input, const json_t *schema,
                         json_t *object, char *out) {
    json_t *given = arena_keep(arena, json_object());
    for (const struct input_member *member = input->members; member->name; member++) {
        if (member->kind == INPUT_SPREAD) {
            json_object_update(
                given, read_into(arena, member->inner, schema, object, out + member->offset));
            continue;
        }
        json_t *value = json_object_get(object, member->name);
        *(bool *)(out + member->has_offset) = value;
        if (value) /* kept, so that the struct stays good if a handler changes the objects */
            json_object_set(given, member->name, arena_keep(arena, json_incref(value)));
        else
            value = json_object_get(schema_of_member(schema, member), "default");
        read_member(arena, member, schema_of_inner(schema, member), value, out + member->offset);
    }
    *(json_t **)(out + input->given_offset) = given;
    *(json_t **)(out + input->whole_offset) = object;
    return given;
}

const void *input_read(struct arena *arena, const struct input *input, const json_t *schema,
                       json_t *object) {
    char *value = arena_allocate(arena, input->size);
    read_into(arena, input, schema, object, value);
    return value;
}
