#include "common/error.h"
#include "server/scoring/retiming.h"
#include "tests/unit/harness.h"

#define FIRST_NS 777

static const struct retiming_round failed = {VERDICT_WRONG_ANSWER, 0};
static const struct retiming_round broken = {VERDICT_JUDGE_ERROR, 0};
static const struct retiming_round unranked = {VERDICT_ACCEPTED, 0};

static struct retiming_round timed(int64_t time_ns) {
    return (struct retiming_round){VERDICT_ACCEPTED, time_ns};
}

static int64_t median_of(const struct retiming_round *rounds, size_t count) {
    struct history_entry entry = {.time_ns = FIRST_NS};
    retiming_apply(&entry, rounds, count);
    CU_ASSERT(entry.retimed);
    CU_ASSERT_EQUAL(entry.time_ns, FIRST_NS);
    return entry.retimed_ns;
}

#define MEDIAN(...)                                                                                \
    median_of((struct retiming_round[]){__VA_ARGS__},                                              \
              COUNT_OF(((struct retiming_round[]){__VA_ARGS__})))

static void the_middle_time_counts(void) {
    CU_ASSERT_EQUAL(MEDIAN(timed(50)), 50);
    CU_ASSERT_EQUAL(MEDIAN(timed(900), timed(10), timed(30)), 30);
    CU_ASSERT_EQUAL(MEDIAN(timed(40), timed(10), timed(30), timed(20)), 20);
}

static void a_failed_round_is_the_slowest(void) {
    CU_ASSERT_EQUAL(MEDIAN(failed, timed(10), timed(30)), 30);
    CU_ASSERT_EQUAL(MEDIAN(failed, timed(10)), 10);
    CU_ASSERT_EQUAL(MEDIAN(failed, timed(10), failed), 0);
}

static void a_spoiled_round_is_left_out(void) {
    CU_ASSERT_EQUAL(MEDIAN(broken, unranked, timed(30)), 30);
    CU_ASSERT_EQUAL(MEDIAN(broken, failed, unranked), 0);
    CU_ASSERT_EQUAL(MEDIAN(broken, unranked), FIRST_NS);
}

const struct unit_test unit_tests[] = {
    {"the median counts, and of two middle times the faster", the_middle_time_counts},
    {"a failed round is slower than any time", a_failed_round_is_the_slowest},
    {"a round that the judge spoiled is left out", a_spoiled_round_is_left_out},
    {NULL, NULL},
};
