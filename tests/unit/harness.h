/* Each unit test program defines `unit_tests`; the harness runs them under CUnit. */
#ifndef TESTS_UNIT_HARNESS_H
#define TESTS_UNIT_HARNESS_H

#include <CUnit/CUnit.h>

struct unit_test {
    const char *sentence; /* what holds when the test passes */
    void (*run)(void);
};

/* Ends with an entry whose sentence is NULL. */
extern const struct unit_test unit_tests[];

/* Fails the test and leaves it. Unlike CU_ASSERT_FATAL, the analyser can see that it leaves. */
#define REQUIRE(condition) ((condition) ? (void)0 : unit_abandon(#condition, __FILE__, __LINE__))
_Noreturn void unit_abandon(const char *condition, const char *file, unsigned line);

/* Fails the test, showing both texts, unless `text` contains `part`. */
#define EXPECT_CONTAINS(text, part) unit_expect_contains(text, part, __FILE__, __LINE__)
void unit_expect_contains(const char *text, const char *part, const char *file, unsigned line);

/* Counts the running test as skipped, and says why. The test then returns. */
void unit_skip(const char *reason);

#endif
