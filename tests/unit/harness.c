#include "tests/unit/harness.h"

#include <CUnit/Basic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Noreturn void unit_abandon(const char *condition, const char *file, unsigned line) {
    CU_assertImplementation(CU_FALSE, line, condition, file, "", CU_TRUE);
    abort();
}

void unit_expect_contains(const char *text, const char *part, const char *file, unsigned line) {
    char complaint[2048];
    snprintf(complaint, sizeof complaint, "\"%s\" lacks \"%s\"", text ? text : "(null)", part);
    CU_assertImplementation(text && strstr(text, part), line, complaint, file, "", CU_FALSE);
}

static unsigned skipped;

void unit_skip(const char *reason) {
    printf("skipped \"%s\": %s\n", CU_get_current_test()->pName, reason);
    skipped++;
}

/* An argument runs only the tests whose sentence contains it. */
int main(int argc, char **argv) {
    if (CU_initialize_registry() != CUE_SUCCESS)
        return 1;
    CU_pSuite suite = CU_add_suite(argv[0], NULL, NULL);
    for (const struct unit_test *test = unit_tests; test->sentence; test++)
        if (argc < 2 || strstr(test->sentence, argv[1]))
            CU_add_test(suite, test->sentence, test->run);
    CU_basic_set_mode(CU_BRM_SILENT);
    CU_basic_run_tests();
    unsigned failed = CU_get_number_of_tests_failed();
    unsigned run = CU_get_number_of_tests_run();
    if (failed) {
        CU_basic_show_failures(CU_get_failure_list());
        putchar('\n');
    }
    printf("%s: %u passed, %u failed, %u skipped\n", basename(argv[0]), run - failed - skipped,
           failed, skipped);
    CU_cleanup_registry();
    return failed || !run;
}
