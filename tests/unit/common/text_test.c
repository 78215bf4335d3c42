#include <math.h>
#include <string.h>

#include "common/json.h"
#include "common/text.h"
#include "tests/unit/harness.h"

#define BYTES(literal) literal, sizeof(literal) - 1

static void expect_decoded(const char *bytes, size_t length, const char *expected) {
    struct buffer text = {0};
    struct error error;
    CU_ASSERT(text_decode(bytes, length, &text, &error));
    CU_ASSERT_STRING_EQUAL(buffer_text(&text), expected);
    buffer_free(&text);
}

static void saved_forms_give_the_clean_text(void) {
    expect_decoded(BYTES(""), "");
    expect_decoded(BYTES("\xef\xbb\xbfx\r\ny\rz\r\n"), "x\ny\nz\n");
    expect_decoded(BYTES("\xff\xfex\0\r\0\n\0\x2d\x4e"), "x\n中");
    expect_decoded(BYTES("\xfe\xff\0x\0\n"), "x\n");
    expect_decoded(BYTES("x\0y\0\n\0"), "xy\n");
    expect_decoded(BYTES("// \xd6\xd0\xce\xc4\n"), "// 中文\n");
    expect_decoded(BYTES("M\xfcller"), "Müller");
}

static void binary_data_is_refused(void) {
    struct buffer text = {0};
    struct error error;
    CU_ASSERT(!text_decode(BYTES("\177ELF\2\1\1\0\0\0\0\0\0\0\0\0"), &text, &error));
    EXPECT_CONTAINS(error.message, "binary");
    buffer_free(&text);
}

static void json_keeps_cut_text_and_nan(void) {
    json_t *values = json_pack("[o, o]", json_textn(BYTES("a\0\xe4\xb8")), json_float(NAN));
    struct buffer text = {0};
    json_append(&text, values);
    CU_ASSERT_STRING_EQUAL(buffer_text(&text), "[\"a\ufffd\ufffd\ufffd\",\"nan\"]");
    buffer_free(&text);
    json_decref(values);
}

static void json_refuses_duplicates_and_depth(void) {
    struct error error;
    CU_ASSERT_PTR_NULL(json_parse(BYTES("{\"a\":1,\"a\":2}"), &error));
    EXPECT_CONTAINS(error.message, "duplicate");
    char deep[2 * (JSON_DEPTH_LIMIT + 1)];
    memset(deep, '[', sizeof deep / 2);
    memset(deep + sizeof deep / 2, ']', sizeof deep / 2);
    CU_ASSERT_PTR_NULL(json_parse(deep, sizeof deep, &error));
    EXPECT_CONTAINS(error.message, "nested");
    json_t *deepest = json_parse(deep + 1, sizeof deep - 2, &error);
    CU_ASSERT_PTR_NOT_NULL(deepest);
    json_decref(deepest);
}

const struct unit_test unit_tests[] = {
    {"every saved form gives the clean text", saved_forms_give_the_clean_text},
    {"binary data is refused", binary_data_is_refused},
    {"JSON keeps cut text and NaN", json_keeps_cut_text_and_nan},
    {"JSON refuses duplicate keys and deep nesting", json_refuses_duplicates_and_depth},
    {NULL, NULL},
};
