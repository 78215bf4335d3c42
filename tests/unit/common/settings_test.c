#include <stdlib.h>

#include "common/settings.h"
#include "tests/unit/harness.h"

static int64_t slots;
static bool loud;
static const char *name;

static const struct setting table[] = {
    {"slot-count", SETTING_INTEGER, &slots, "2", "", .least = 1, .most = 9},
    {"loud", SETTING_SWITCH, &loud, "off", .help = ""},
    {"name", SETTING_TEXT, &name, "", "", .other_variable = "SETTINGS_TEST_NAME"},
    {0},
};

static void flags_win_over_variables_and_defaults(void) {
    struct error error;
    int count = 0;
    REQUIRE(settings_read(table, &count, NULL, &error));
    CU_ASSERT(slots == 2 && !loud && !*name);
    setenv("WAVEJUDGE_SLOT_COUNT", "3", 1);
    setenv("SETTINGS_TEST_NAME", "box", 1);
    REQUIRE(settings_read(table, &count, NULL, &error));
    CU_ASSERT_EQUAL(slots, 3);
    CU_ASSERT_STRING_EQUAL(name, "box");
    char *arguments[] = {(char[]){"--loud"}, (char[]){"serve"}, (char[]){"--slot-count=4"}};
    count = COUNT_OF(arguments);
    REQUIRE(settings_read(table, &count, arguments, &error));
    CU_ASSERT(slots == 4 && loud && count == 1);
    CU_ASSERT_STRING_EQUAL(arguments[0], "serve");
}

static void expect_refusal(char *flag, const char *message) {
    struct error error = {0};
    CU_ASSERT_FALSE(settings_read(table, &(int){1}, &flag, &error));
    EXPECT_CONTAINS(error.message, message);
}

static void wrong_flags_are_named(void) {
    expect_refusal((char[]){"--slot-count=10"}, "--slot-count must be a whole number from 1 to 9");
    expect_refusal((char[]){"--slot-count"}, "needs a value");
    expect_refusal((char[]){"--loud=very"}, "on or off");
    expect_refusal((char[]){"--slot=1"}, "no setting --slot;");
}

const struct unit_test unit_tests[] = {
    {"flags win over variables, and those over defaults", flags_win_over_variables_and_defaults},
    {"a wrong flag is named, with what it takes", wrong_flags_are_named},
    {NULL, NULL},
};
