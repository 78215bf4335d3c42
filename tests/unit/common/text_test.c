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
    expect_decoded(BYTES("\xff\xfe\0\0x\0\0\0"), "x");
    expect_decoded(BYTES("Größe, 队"), "Größe, 队");
}

static void expect_refused(const char *bytes, size_t length, const char *words) {
    struct buffer text = {0};
    struct error error = {0};
    CU_ASSERT(!text_decode(bytes, length, &text, &error));
    EXPECT_CONTAINS(error.message, words);
    buffer_free(&text);
}

static void other_encodings_are_refused(void) {
    expect_refused(BYTES("team\r\nGr\xf6\xdf"
                         "e\r\n"),
                   "line 2 is not UTF-8: save the file as");
    expect_refused(BYTES("a\rb\r\xd6\xd0\xce\xc4"), "line 3 is not UTF-8");
    expect_refused(BYTES("x\0y\0\n\0"), "UTF-16 with no byte order mark");
    expect_refused(BYTES("\xff\xfex\0y"), "binary");
    expect_refused(BYTES("\177ELF\2\1\1\0\0\0\0\0\0\0\0\0"), "binary");
}

static void source_loses_only_its_foreign_bytes(void) {
    struct buffer text = {0};
    struct error error;
    CU_ASSERT(text_decode_source(BYTES("// Gr\xf6\xdf"
                                       "e \xd6\r\nint 波;"),
                                 &text, &error));
    CU_ASSERT_STRING_EQUAL(buffer_text(&text), "// Gr\ufffd\ufffde \ufffd\nint 波;");
    CU_ASSERT(!text_decode_source(BYTES("x\0y\0"), &text, &error));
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
    {"no encoding is guessed, and the refusal names the line", other_encodings_are_refused},
    {"source code loses only its foreign bytes", source_loses_only_its_foreign_bytes},
    {"JSON keeps cut text and NaN", json_keeps_cut_text_and_nan},
    {"JSON refuses duplicate keys and deep nesting", json_refuses_duplicates_and_depth},
    {NULL, NULL},
};
