#include "common/schema/schema.h"
#include "tests/unit/harness.h"

/* `expected` is part of the error, or of the tidied value. */
static void expect_check(const char *notation, const char *text, const char *expected) {
    struct error error;
    json_t *named = json_object();
    json_object_set_new(named, "Point", schema_compile("{x: int(0..9)}", named, &error));
    json_t *schema = schema_compile(notation, named, &error);
    json_t *value = json_loads(text, JSON_DECODE_ANY, NULL);
    struct buffer outcome = {0};
    if (schema && schema_validate(schema, named, value, &error)) {
        buffer_puts(&outcome, "ok ");
        json_append(&outcome, value);
    } else {
        buffer_puts(&outcome, error.message);
    }
    EXPECT_CONTAINS(buffer_text(&outcome), expected);
    buffer_free(&outcome);
    json_decref(value);
    json_decref(schema);
    json_decref(named);
}

static void errors_name_the_place(void) {
    expect_check("{all: Point[]}", "{\"all\": [{\"x\": 1}, {\"x\": 10}]}",
                 "\"all[1].x\" must be at most 9");
    expect_check("{...Point, y: bool}", "{\"y\": true}", "\"x\" is missing");
    expect_check("map<string | null>", "{\"a\": null, \"b\": 1}", "\"b\" must be a string");
    expect_check("Point", "[]", "an object is needed");
    expect_check("int", "1.5", "must be an integer");
    expect_check("int[](1..)", "[]", "not be empty");
}

static void lengths_count_characters(void) {
    expect_check("string(..2)", "\"向量\"", "ok");
    expect_check("string(..2)", "\"abc\"", "has 3 characters, and the limit is 2");
}

static void expect_strict(const char *notation, const char *text, const char *expected) {
    struct error error = {0};
    json_t *value = json_loads(text, 0, NULL), *before = json_deep_copy(value);
    EXPECT_CONTAINS(schema_check(value, notation, &error) ? "ok" : error.message, expected);
    CU_ASSERT(json_equal(value, before));
    json_decref(value);
    json_decref(before);
}

static void files_are_checked_strictly(void) {
    expect_strict("{a: {low: int, high?: int}}", "{\"a\": {\"lo\": 1}}",
                  "\"a.lo\" is not known here; the members are low, high");
    expect_strict("{a?: int}", "{\"a\": null}", "\"a\" must be an integer");
    expect_strict("{a: 'on' | 'off'}", "{\"a\": \"OFF\"}", "ok");
    expect_strict("{a: object, ...}", "{\"a\": {\"b\": 1}, \"c\": 2}", "ok");
    expect_strict("{a: object(..1)}", "{\"a\": {\"b\": 1, \"c\": 2}}",
                  "has 2 entries, and the limit is 1");
    expect_strict("{a: bytes(..5)}", "{\"a\": \"向量\"}", "has 6 bytes, and the limit is 5");
    expect_strict("{a: expression[]}", "{\"a\": [1, \"N\", true]}",
                  "\"a[2]\" must be a number or an expression in quotes");
}

static void lines_hold_no_control_characters(void) {
    expect_check("line", "\"\\u00a9 向量\"", "ok");
    expect_check("line", "\"\\u001b[2J\"", "one line");
    expect_check("line", "\"\\u009b2J\"", "one line");
}

static void values_are_tidied(void) {
    expect_check("{a: 'on' | 'off'}", "{\"a\": \"OFF\"}", "ok {\"a\":\"off\"}");
    expect_check("{a?: int, b?: int | null}", "{\"a\": null, \"b\": null}", "ok {\"b\":null}");
}

static void instants_need_an_offset_and_a_real_day(void) {
    expect_check("time", "\"2030-01-31T09:00:00.25+08:00\"", "ok");
    expect_check("time", "\"2028-02-29T09:00:00Z\"", "ok");
    expect_check("time", "\"2030-01-31T09:00:00\"", "must be an instant");
    expect_check("time", "\"2030-02-29T09:00:00Z\"", "must be an instant");
    expect_check("time", "\"now\"", "must be an instant");
}

static void wrong_notation_is_refused(void) {
    expect_check("{a: Later}", "{}", "not defined yet");
    expect_check("{a: int", "{}", "missing");
    expect_check("int int", "1", "should have ended");
}

const struct unit_test unit_tests[] = {
    {"an error names the place and the rule", errors_name_the_place},
    {"lengths count characters, not bytes", lengths_count_characters},
    {"a file's unknown members are refused, and it is not changed", files_are_checked_strictly},
    {"a line holds no control characters", lines_hold_no_control_characters},
    {"listed words and optional nulls are tidied", values_are_tidied},
    {"an instant needs an offset and a real day", instants_need_an_offset_and_a_real_day},
    {"a wrong notation is refused", wrong_notation_is_refused},
    {NULL, NULL},
};
