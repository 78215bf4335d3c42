/* The contest rules on small histories whose boards can be worked out by eye. */
#include "server/scoring/scoreboard.h"
#include "tests/unit/harness.h"

enum {
    ADA,
    BABBAGE,
    CURIE,
    TEAM_COUNT
};

enum {
    A,
    B,
    PROBLEM_COUNT
};

struct contest {
    struct history history;
    struct history_problem problems[PROBLEM_COUNT];
    struct history_team teams[TEAM_COUNT];
    struct history_entry entries[16];
    struct arena arena;
    struct scoreboard board;
};

/* Five hours, frozen for the last. */
static void open_contest(struct contest *contest, enum scoring scoring) {
    *contest = (struct contest){.history = {.scoring = scoring,
                                            .penalty_minutes = 20,
                                            .duration_ms = 300 * MS_PER_MINUTE,
                                            .freeze_ms = 240 * MS_PER_MINUTE,
                                            .problems = contest->problems,
                                            .teams = contest->teams,
                                            .entries = contest->entries,
                                            .problem_count = PROBLEM_COUNT,
                                            .team_count = TEAM_COUNT}};
    for (size_t i = 0; i < TEAM_COUNT; i++)
        contest->teams[i].ranked = true;
    for (size_t i = 0; i < PROBLEM_COUNT; i++)
        contest->problems[i] = (struct history_problem){.points = 40, .speed_points = 60};
}

static struct history_entry *submit(struct contest *contest, size_t team, size_t problem,
                                    double minute, enum verdict verdict) {
    struct history_entry *entry = &contest->entries[contest->history.entry_count++];
    *entry = (struct history_entry){.id = (int64_t)contest->history.entry_count,
                                    .team = team,
                                    .problem = problem,
                                    .at_ms = (int64_t)(minute * MS_PER_MINUTE),
                                    .judged = true,
                                    .verdict = verdict,
                                    .roofline_ns = 1000};
    return entry;
}

static void compute_view(struct contest *contest, struct scoreboard_view view) {
    scoreboard_compute(&contest->history, &view, &contest->arena, &contest->board);
}

static void compute(struct contest *contest, enum scoreboard_cover cover) {
    compute_view(contest, (struct scoreboard_view){cover, HISTORY_NEVER, NULL});
}

static const struct scoreboard_row *row_of(const struct contest *contest, size_t team) {
    size_t i = 0;
    while (i < contest->board.row_count && contest->board.rows[i].team != team)
        i++;
    REQUIRE(i < contest->board.row_count);
    return &contest->board.rows[i];
}

static void penalty_counts_whole_minutes_and_rejections(void) {
    struct contest contest;
    open_contest(&contest, SCORING_ICPC);
    submit(&contest, ADA, A, 1, VERDICT_WRONG_ANSWER);
    submit(&contest, ADA, A, 2, VERDICT_COMPILE_ERROR);
    submit(&contest, ADA, A, 3, VERDICT_JUDGE_ERROR);
    submit(&contest, ADA, A, 4, VERDICT_TIME_LIMIT);
    submit(&contest, ADA, A, 17.99, VERDICT_ACCEPTED);
    submit(&contest, ADA, A, 18, VERDICT_WRONG_ANSWER);
    submit(&contest, ADA, B, 19, VERDICT_WRONG_ANSWER);
    submit(&contest, ADA, B, 300, VERDICT_ACCEPTED);
    compute(&contest, COVER_OPEN);
    CU_ASSERT_EQUAL(row_of(&contest, ADA)->solved, 1);
    CU_ASSERT_EQUAL(row_of(&contest, ADA)->penalty, 17 + 2 * 20);
    CU_ASSERT_EQUAL(row_of(&contest, ADA)->cells[A].tries, 3);
    arena_clear(&contest.arena);
}

static void last_solve_breaks_ties_and_the_rest_share(void) {
    struct contest contest;
    open_contest(&contest, SCORING_ICPC);
    submit(&contest, ADA, A, 10, VERDICT_ACCEPTED);
    submit(&contest, ADA, B, 50, VERDICT_ACCEPTED);
    submit(&contest, BABBAGE, A, 20, VERDICT_ACCEPTED);
    submit(&contest, BABBAGE, B, 40.1, VERDICT_ACCEPTED);
    submit(&contest, CURIE, B, 20, VERDICT_ACCEPTED);
    submit(&contest, CURIE, A, 40.9, VERDICT_ACCEPTED);
    compute(&contest, COVER_OPEN);
    CU_ASSERT_EQUAL(row_of(&contest, BABBAGE)->rank, 1);
    CU_ASSERT_EQUAL(row_of(&contest, CURIE)->rank, 1);
    CU_ASSERT_EQUAL(row_of(&contest, ADA)->rank, 3);
    arena_clear(&contest.arena);
}

static void unranked_and_disqualified_teams_take_nothing(void) {
    struct contest contest;
    open_contest(&contest, SCORING_ICPC);
    contest.teams[ADA].ranked = false;
    contest.teams[BABBAGE].disqualified = true;
    for (size_t team = 0; team < TEAM_COUNT; team++)
        submit(&contest, team, A, (double)team, VERDICT_ACCEPTED);
    compute(&contest, COVER_OPEN);
    CU_ASSERT_EQUAL(contest.board.row_count, 2);
    CU_ASSERT_EQUAL(row_of(&contest, ADA)->rank, 0);
    CU_ASSERT(!row_of(&contest, ADA)->cells[A].first);
    CU_ASSERT_EQUAL(row_of(&contest, CURIE)->rank, 1);
    CU_ASSERT(row_of(&contest, CURIE)->cells[A].first);
    arena_clear(&contest.arena);
}

static void first_solver_waits_for_earlier_entries(void) {
    struct contest contest;
    open_contest(&contest, SCORING_ICPC);
    struct history_entry *slow = submit(&contest, ADA, A, 5, VERDICT_ACCEPTED);
    submit(&contest, BABBAGE, A, 6, VERDICT_ACCEPTED);
    slow->judged = false;
    compute(&contest, COVER_OPEN);
    CU_ASSERT(!row_of(&contest, BABBAGE)->cells[A].first);
    slow->judged = true;
    compute(&contest, COVER_OPEN);
    CU_ASSERT(row_of(&contest, ADA)->cells[A].first);
    CU_ASSERT(!row_of(&contest, BABBAGE)->cells[A].first);
    arena_clear(&contest.arena);
}

static void speed_is_the_root_of_the_roofline_share(void) {
    struct contest contest;
    open_contest(&contest, SCORING_SPEED);
    submit(&contest, ADA, A, 5, VERDICT_ACCEPTED)->time_ns = 16000;
    submit(&contest, ADA, A, 9, VERDICT_ACCEPTED)->time_ns = 4000;
    submit(&contest, ADA, A, 12, VERDICT_ACCEPTED)->time_ns = 9000;
    submit(&contest, BABBAGE, A, 30, VERDICT_ACCEPTED)->time_ns = 900;
    submit(&contest, CURIE, A, 1, VERDICT_ACCEPTED);
    compute(&contest, COVER_OPEN);
    CU_ASSERT_EQUAL(row_of(&contest, ADA)->score, 7000);
    CU_ASSERT_EQUAL(row_of(&contest, ADA)->last_minute, 9);
    CU_ASSERT_EQUAL(row_of(&contest, BABBAGE)->score, 10000);
    CU_ASSERT(row_of(&contest, BABBAGE)->cells[A].fastest);
    CU_ASSERT_EQUAL(row_of(&contest, CURIE)->score, 4000);
    arena_clear(&contest.arena);
}

static void each_time_meets_its_own_roofline(void) {
    struct contest contest;
    open_contest(&contest, SCORING_SPEED);
    submit(&contest, ADA, A, 5, VERDICT_ACCEPTED)->time_ns = 4000;
    submit(&contest, BABBAGE, A, 6, VERDICT_ACCEPTED)->time_ns = 2000;
    struct history_entry *larger = submit(&contest, ADA, A, 9, VERDICT_ACCEPTED);
    larger->time_ns = 8000;
    larger->roofline_ns = 8000;
    compute(&contest, COVER_OPEN);
    CU_ASSERT_EQUAL(row_of(&contest, ADA)->score, 10000);
    CU_ASSERT_EQUAL(row_of(&contest, ADA)->cells[A].time_ns, 8000);
    CU_ASSERT(row_of(&contest, ADA)->cells[A].fastest);
    CU_ASSERT_EQUAL(row_of(&contest, BABBAGE)->score, 8243);
    CU_ASSERT(!row_of(&contest, BABBAGE)->cells[A].fastest);
    arena_clear(&contest.arena);
}

static void retiming_replaces_lucky_times(void) {
    struct contest contest;
    open_contest(&contest, SCORING_SPEED);
    struct history_entry *lucky = submit(&contest, ADA, A, 5, VERDICT_ACCEPTED);
    lucky->time_ns = 1000;
    lucky->retimed = true;
    lucky->retimed_ns = 4000;
    submit(&contest, ADA, A, 6, VERDICT_ACCEPTED)->time_ns = 2000;
    compute(&contest, COVER_OPEN);
    CU_ASSERT_EQUAL(row_of(&contest, ADA)->cells[A].time_ns, 4000);
    compute(&contest, COVER_FROZEN);
    CU_ASSERT_EQUAL(row_of(&contest, ADA)->cells[A].time_ns, 1000);
    arena_clear(&contest.arena);
}

static void reveal_climbs_from_the_bottom(void) {
    struct contest contest;
    open_contest(&contest, SCORING_ICPC);
    submit(&contest, ADA, A, 100, VERDICT_ACCEPTED);
    submit(&contest, ADA, A, 250, VERDICT_WRONG_ANSWER);
    submit(&contest, BABBAGE, B, 260, VERDICT_WRONG_ANSWER);
    submit(&contest, CURIE, A, 240, VERDICT_ACCEPTED);
    submit(&contest, CURIE, B, 270, VERDICT_ACCEPTED);
    const size_t steps[][2] = {{CURIE, A}, {BABBAGE, B}, {CURIE, B}};
    bool uncover[TEAM_COUNT * PROBLEM_COUNT] = {false};
    struct scoreboard_view view = {COVER_REVEALING, HISTORY_NEVER, uncover};
    size_t team, problem;
    for (size_t step = 0; step < 3; step++) {
        compute_view(&contest, view);
        REQUIRE(scoreboard_next_reveal(&contest.history, &contest.board, &team, &problem));
        CU_ASSERT(team == steps[step][0] && problem == steps[step][1]);
        uncover[team * PROBLEM_COUNT + problem] = true;
    }
    compute_view(&contest, view);
    CU_ASSERT(!scoreboard_next_reveal(&contest.history, &contest.board, &team, &problem));
    CU_ASSERT_EQUAL(row_of(&contest, CURIE)->rank, 1);
    arena_clear(&contest.arena);
}

const struct unit_test unit_tests[] = {
    {"penalty is whole minutes plus 20 a rejection; compile and judge errors are free",
     penalty_counts_whole_minutes_and_rejections},
    {"the earlier last solve breaks a tie, and full ties share a rank",
     last_solve_breaks_ties_and_the_rest_share},
    {"unranked and disqualified teams take no rank and no first solve",
     unranked_and_disqualified_teams_take_nothing},
    {"nobody is first while an earlier entry is unjudged", first_solver_waits_for_earlier_entries},
    {"speed points follow the root of the roofline share", speed_is_the_root_of_the_roofline_share},
    {"a time is scored by the roofline of the version that judged it",
     each_time_meets_its_own_roofline},
    {"re-timed entries replace lucky times, but not on the frozen board",
     retiming_replaces_lucky_times},
    {"the reveal always opens the lowest team's first covered cell", reveal_climbs_from_the_bottom},
    {NULL, NULL},
};
