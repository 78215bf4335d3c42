#include <stdlib.h>
#include <string.h>

#include "common/options.h"
#include "tests/unit/harness.h"

static int64_t slots;
static bool loud, waits;
static const char *name;
static struct words words;
static struct error error;

static const struct option_row table[] = {
    {"slot-count", OPTION_INTEGER, &slots, "2", "", .least = 1, .most = 9},
    {"loud", OPTION_SWITCH, &loud, "off", .help = ""},
    {"wait", OPTION_FLAG, &waits, "off", .help = ""},
    {"name", OPTION_TEXT, &name, "", "", .other_spelling = "-n",
     .other_variable = "OPTIONS_TEST_NAME"},
    {0},
};

static bool reads(bool with_variables, const char *line) {
    static char text[256];
    char *arguments[16], *rest = text;
    int count = 0;
    snprintf(text, sizeof text, "program%s%s", line[0] ? " " : "", line);
    while (rest)
        arguments[count++] = strsep(&rest, " ");
    struct syntax syntax = {"program", "[A [B]]", .most_words = 2, .tables = {table},
                            .reads_variables = with_variables};
    return options_read(&syntax, count, arguments, &words, &error) == OPTIONS_READ;
}

static void flags_win_over_variables_and_defaults(void) {
    REQUIRE(reads(true, ""));
    CU_ASSERT(slots == 2 && !loud && !*name);
    setenv("WAVEJUDGE_SLOT_COUNT", "3", 1);
    setenv("OPTIONS_TEST_NAME", "box", 1);
    CU_ASSERT(reads(true, "") && slots == 3 && strcmp(name, "box") == 0);
    CU_ASSERT(reads(false, "") && slots == 2 && !*name);
    CU_ASSERT(reads(true, "--slot-count=4 -n crate") && slots == 4 && strcmp(name, "crate") == 0);
}

static void words_stand_among_options(void) {
    REQUIRE(reads(false, "--loud serve --wait 1"));
    CU_ASSERT(loud && waits && strcmp(words.all[0], "serve") == 0 &&
              strcmp(words.all[1], "1") == 0);
    CU_ASSERT(reads(false, "--loud off") && !loud && !words.all[0]);
    REQUIRE(reads(false, "- -- --wait"));
    CU_ASSERT(!waits && strcmp(words.all[0], "-") == 0 && strcmp(words.all[1], "--wait") == 0);
}

static void expect_refusal(const char *line, const char *message) {
    CU_ASSERT_FALSE(reads(false, line));
    EXPECT_CONTAINS(error.message, message);
}

static void wrong_calls_are_named(void) {
    expect_refusal("--slot-count=10", "--slot-count must be a whole number from 1 to 9");
    expect_refusal("--slot-count", "needs a value");
    expect_refusal("--loud=very", "on or off");
    expect_refusal("a b c", "usage: program [A [B]]");
    expect_refusal("--slot=1 --other --wait", "no option --slot;");
    CU_ASSERT(waits);
}

const struct unit_test unit_tests[] = {
    {"flags win over variables, and those over defaults", flags_win_over_variables_and_defaults},
    {"words may stand among the options, and a flag never takes one", words_stand_among_options},
    {"the first wrong option is named, with what it takes", wrong_calls_are_named},
    {NULL, NULL},
};
