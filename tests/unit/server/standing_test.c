#include <string.h>

#include "server/arena.h"
#include "server/scoring/standing.h"
#include "tests/unit/harness.h"

static void shares_use_the_devices_own_shape(void) {
    struct arena arena = {0};
    /* 640 MB take 1 ms at the card's bandwidth, and a launch takes 2,550 ns. */
    json_t *problem =
        arena_keep(&arena, json_pack("{s:{s:{s:f}, s:{s:f}}}", "ranked", "gpu", "least_bytes",
                                     640e6, "emu", "least_bytes", 64e6));
    const json_t *share = arena_keep(&arena, standing_share(problem, "rx-9070-xt", 1, 4 * 1002550));
    CU_ASSERT_DOUBLE_EQUAL(json_number_value(share), 0.25, 1e-9);
    CU_ASSERT_DOUBLE_EQUAL(json_number_value(arena_keep(&arena, standing_score(share))), 50, 1e-6);
    CU_ASSERT_EQUAL(json_integer_value(arena_keep(&arena, standing_roofline_ns(problem, "emu", 1))),
                    102550);
    CU_ASSERT_EQUAL(json_integer_value(arena_keep(&arena, standing_roofline_ns(problem, "emu", 3))),
                    1002550);
    CU_ASSERT_PTR_NULL(standing_share(problem, "unlisted-card", 1, 1000));
    arena_clear(&arena);
}

static void shares_use_the_geometric_mean_of_the_shapes(void) {
    struct arena arena = {0};
    /* With the launch, these take 1 ms, 2 ms and 32 ms. */
    double bytes[] = {640 * (1e6 - 2550), 640 * (2e6 - 2550), 640 * (32e6 - 2550)};
    json_t *problem =
        arena_keep(&arena, json_pack("{s:{s:{s:f, s:[{s:f}, {s:f}, {s:f}]}}}", "ranked", "gpu",
                                     "least_bytes", bytes[0], "shapes", "least_bytes", bytes[0],
                                     "least_bytes", bytes[1], "least_bytes", bytes[2]));
    const json_t *roofline = arena_keep(&arena, standing_roofline_ns(problem, "rx-9070-xt", 1));
    const json_t *share = arena_keep(&arena, standing_share(problem, "rx-9070-xt", 1, 8000000));
    CU_ASSERT_EQUAL(json_integer_value(roofline), 4000000);
    CU_ASSERT_DOUBLE_EQUAL(json_number_value(share), 0.5, 1e-9);
    arena_clear(&arena);
}

static void medals_start_at_their_thresholds(void) {
    struct arena arena = {0};
    json_t *problem = arena_keep(
        &arena, json_pack("{s:{s:{s:f, s:f}}}", "medals", "emu", "silver", 0.5, "gold", 0.75));
    static const struct {
        double share;
        const char *medal;
    } cases[] = {{0.49, "bronze"}, {0.5, "silver"}, {0.74, "silver"}, {0.75, "gold"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        EXPECT_CONTAINS(
            standing_medal(problem, "emu", arena_keep(&arena, json_real(cases[i].share))),
            cases[i].medal);
    EXPECT_CONTAINS(standing_medal(problem, "emu", json_null()), "bronze");
    arena_clear(&arena);
}

static void an_amd_card_has_its_own_thresholds_or_those_of_all_cards(void) {
    struct arena arena = {0};
    json_t *problem = arena_keep(
        &arena, json_pack("{s:{s:{s:f, s:f}}}", "medals", "gpu", "silver", 0.1, "gold", 0.2));
    const json_t *share = arena_keep(&arena, json_real(0.6));
    EXPECT_CONTAINS(standing_medal(problem, "rx-9070-xt", share), "gold");
    json_object_set_new(json_object_get(problem, "medals"), "hip",
                        json_pack("{s:f, s:f}", "silver", 0.5, "gold", 1.0));
    EXPECT_CONTAINS(standing_medal(problem, "rx-9070-xt", share), "silver");
    EXPECT_CONTAINS(standing_top_medal(problem, "rx-9070-xt"), "silver");
    EXPECT_CONTAINS(standing_medal(problem, "h200", share), "gold");
    EXPECT_CONTAINS(standing_top_medal(problem, "unlisted-card"), "gold");
    arena_clear(&arena);
}

/*
 * A rung is a letter: n is new, t tried, g solved with gold, s with silver, S with silver where
 * there is no gold, and a digit solved with that score.
 */
static json_t *ladder_of(const char *id, const char *letters) {
    json_t *rungs = json_array();
    for (int i = 0; letters[i]; i++) {
        const char *status = letters[i] == 'n' ? "new" : letters[i] == 't' ? "tried" : "solved";
        const char *medal = letters[i] == 'g' ? "gold" : strchr("sS", letters[i]) ? "silver" : "";
        json_array_append_new(
            rungs, json_pack("{s:o, s:s, s:s, s:s, s:s, s:i}", "slug", json_sprintf("%s%d", id, i),
                             "title", "", "status", status, "medal", medal, "top_medal",
                             letters[i] == 'S' ? "silver" : "gold", "score", letters[i] - '0'));
    }
    return json_pack("{s:s, s:o}", "id", id, "rungs", rungs);
}

static void expect_next(const char *first, const char *second, const char *slug) {
    json_t *ladders = json_pack("[o, o]", ladder_of("a", first), ladder_of("b", second));
    json_t *next = standing_next_step(ladders);
    EXPECT_CONTAINS(json_get_text(next, "slug", "nothing"), slug);
    json_decref(next);
    json_decref(ladders);
}

static void the_next_step_follows_the_user(void) {
    expect_next("nn", "nn", "a0");
    expect_next("nn", "5n", "b1");
    expect_next("5g", "nn", "b0");
    expect_next("5g", "37", "b0");
    expect_next("gS", "gs", "b1");
    expect_next("gS", "gg", "nothing");
}

const struct unit_test unit_tests[] = {
    {"a share uses the device's own ranked shape", shares_use_the_devices_own_shape},
    {"several shapes count by their geometric mean", shares_use_the_geometric_mean_of_the_shapes},
    {"a medal starts at its threshold", medals_start_at_their_thresholds},
    {"an AMD card has its own thresholds, or those of all cards",
     an_amd_card_has_its_own_thresholds_or_those_of_all_cards},
    {"the next step is on a begun ladder, then any, then the lowest score",
     the_next_step_follows_the_user},
    {NULL, NULL},
};
