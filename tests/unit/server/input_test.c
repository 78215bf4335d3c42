#include "common/schema/schema.h"
#include "server/http/input.h"
#include "tests/unit/harness.h"

INPUT(size, OPTIONAL(integer, width, "int(1..) = 80"), OPTIONAL(number, scale, "number"));
INPUT(item, REQUIRED(text, name, "string"), OPTIONAL(flag, shown, "bool = true"));
INPUT(order, REQUIRED(text, mode, "'fast' | 'slow'"), OPTIONAL(text, note, "string | null"),
      SPREAD(size), OPTIONAL(list(item), items, "[](..2)"), OPTIONAL(object(item), first, ""),
      OPTIONAL(json, extra, "object"));

INPUT(wrong_kind, REQUIRED(integer, count, "int | string"));
INPUT(wrong_inside, REQUIRED(list(wrong_kind), all, "[]"));
INPUT(wrong_list, REQUIRED(list(item), all, ""));
INPUT(wrong_default, OPTIONAL(integer, limit, "int(1..10) = 50"));

static const struct order *read_order(struct arena *arena, const char *text) {
    json_t *schema = input_compile(arena, &order_input, NULL, NULL);
    json_t *object = arena_keep(arena, json_loads(text, 0, NULL));
    REQUIRE(schema && schema_validate(schema, NULL, object, NULL));
    return input_read(arena, &order_input, schema, object);
}

static void members_are_read(void) {
    struct arena arena = {0};
    const struct order *order =
        read_order(&arena, "{\"mode\": \"FAST\", \"width\": 3, \"scale\": 2, \"extra\": {\"a\": 1},"
                           " \"first\": {\"name\": \"x\"},"
                           " \"items\": [{\"name\": \"a\"}, {\"name\": \"b\", \"shown\": false}]}");
    CU_ASSERT_STRING_EQUAL(order->mode, "fast");
    CU_ASSERT(order->size.width == 3 && order->size.scale == 2.0 && order->size.has.width);
    CU_ASSERT(json_object_size(order->extra) == 1);
    CU_ASSERT_STRING_EQUAL(order->first.name, "x");
    REQUIRE(order->items.count == 2);
    CU_ASSERT_STRING_EQUAL(order->items.items[1].name, "b");
    CU_ASSERT(order->items.items[0].shown && !order->items.items[1].shown);
    arena_clear(&arena);
}

static void absent_differs_from_null(void) {
    struct arena arena = {0};
    const struct order *bare = read_order(&arena, "{\"mode\": \"slow\"}");
    CU_ASSERT(!bare->note && !bare->has.note && !bare->extra && bare->items.count == 0);
    CU_ASSERT(bare->size.width == 80 && !bare->size.has.width);
    const struct order *cleared = read_order(&arena, "{\"mode\": \"slow\", \"note\": null}");
    CU_ASSERT(!cleared->note && cleared->has.note);
    arena_clear(&arena);
}

static void given_holds_declared_members(void) {
    struct arena arena = {0};
    const struct order *order =
        read_order(&arena, "{\"mode\": \"slow\", \"scale\": 1, \"role\": \"admin\"}");
    struct buffer text = {0};
    json_append(&text, order->given);
    json_append(&text, order->size.given);
    CU_ASSERT_STRING_EQUAL(buffer_text(&text), "{\"mode\":\"slow\",\"scale\":1}{\"scale\":1}");
    CU_ASSERT(json_says(order->whole, "role", "admin"));
    buffer_free(&text);
    arena_clear(&arena);
}

static void expect_refused(const struct input *input, const char *expected) {
    struct arena arena = {0};
    struct error error = {0};
    CU_ASSERT_PTR_NULL(input_compile(&arena, input, NULL, &error));
    EXPECT_CONTAINS(error.message, expected);
    arena_clear(&arena);
}

static void drift_is_refused(void) {
    expect_refused(&wrong_kind_input, "the member count cannot hold its type");
    expect_refused(&wrong_inside_input, "the member count cannot hold its type");
    expect_refused(&wrong_list_input, "the member all cannot hold its type");
    expect_refused(&wrong_default_input, "the default of the member limit");
}

const struct unit_test unit_tests[] = {
    {"each kind of member is read into the struct", members_are_read},
    {"an absent member has its default, and differs from a null one", absent_differs_from_null},
    {"the given members leave out defaults and undeclared ones", given_holds_declared_members},
    {"a kind or a default that does not suit its type is refused", drift_is_refused},
    {NULL, NULL},
};
