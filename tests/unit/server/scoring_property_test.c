/*
 * Random contests against a second, plain statement of the rules. The plain one sorts nothing and
 * shares no code with server/scoring: each figure is a question asked of every entry in turn.
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "server/scoring/scoreboard.h"
#include "tests/unit/harness.h"

#define SEEDS 300
#define TEAMS 6
#define PROBLEMS 3
#define ENTRIES 40

struct contest {
    struct history history;
    struct history_problem problems[PROBLEMS];
    struct history_team teams[TEAMS];
    struct history_entry entries[ENTRIES];
    bool uncover[TEAMS * PROBLEMS];
    struct scoreboard_view view;
    unsigned seed, random;
};

static int pick(struct contest *contest, int count) {
    return rand_r(&contest->random) % count;
}

/* Few distinct instants and times, so that ties and edges are common. */
static void judge_at_random(struct contest *contest, struct history_entry *entry) {
    entry->judged = true;
    entry->verdict = pick(contest, 2) ? VERDICT_ACCEPTED : (enum verdict)pick(contest, 8);
    entry->time_ns = (int64_t)pick(contest, 6) * 700;
    entry->retimed = pick(contest, 5) == 0;
    entry->retimed_ns = (int64_t)pick(contest, 6) * 700;
}

static void generate(struct contest *contest, unsigned seed) {
    *contest = (struct contest){.seed = seed, .random = seed};
    contest->history = (struct history){.scoring = seed % 2 ? SCORING_ICPC : SCORING_SPEED,
                                        .penalty_minutes = pick(contest, 2) ? 20 : 1,
                                        .duration_ms = 6 * MS_PER_MINUTE,
                                        .freeze_ms = 4 * MS_PER_MINUTE,
                                        .problems = contest->problems,
                                        .teams = contest->teams,
                                        .entries = contest->entries,
                                        .problem_count = PROBLEMS,
                                        .team_count = TEAMS,
                                        .entry_count = (size_t)pick(contest, ENTRIES + 1)};
    for (int i = 0; i < PROBLEMS; i++)
        contest->problems[i] = (struct history_problem){.points = 10 * pick(contest, 3),
                                                        .speed_points = 50 * pick(contest, 3)};
    for (int i = 0; i < TEAMS; i++)
        contest->teams[i] = (struct history_team){.ranked = pick(contest, 6) != 0,
                                                  .disqualified = pick(contest, 12) == 0};
    for (int i = 0; i < ENTRIES; i++)
        contest->entries[i] =
            (struct history_entry){.id = (i * 7) % ENTRIES,
                                   .roofline_ns = 1000,
                                   .team = (size_t)pick(contest, TEAMS),
                                   .problem = (size_t)pick(contest, PROBLEMS),
                                   .at_ms = (int64_t)pick(contest, 14) * 30000 - pick(contest, 2)};
    for (int i = 0; i < TEAMS * PROBLEMS; i++)
        contest->uncover[i] = pick(contest, 4) == 0;
    contest->view = (struct scoreboard_view){
        (enum scoreboard_cover)pick(contest, 3),
        pick(contest, 4) ? HISTORY_NEVER : (int64_t)pick(contest, 14) * 30000, contest->uncover};
}

/* The plain rules. */

typedef const struct history_entry *entry_t;

#define EACH_ENTRY(contest, name)                                                                  \
    for (entry_t name = (contest)->entries;                                                        \
         (name) < (contest)->entries + (contest)->history.entry_count; (name)++)

static bool under_cover(const struct contest *contest, size_t team, size_t problem) {
    return contest->view.cover != COVER_OPEN && !contest->uncover[team * PROBLEMS + problem];
}

static bool masked(const struct contest *contest, entry_t entry) {
    return under_cover(contest, entry->team, entry->problem) &&
           entry->at_ms >= contest->history.freeze_ms;
}

static bool exists(const struct contest *contest, entry_t entry, size_t team, size_t problem) {
    return entry->team == team && entry->problem == problem && entry->at_ms >= 0 &&
           entry->at_ms < contest->history.duration_ms && entry->at_ms <= contest->view.until_ms &&
           !(contest->view.cover == COVER_FROZEN && masked(contest, entry));
}

static bool waiting(const struct contest *contest, entry_t entry) {
    return !entry->judged || masked(contest, entry);
}

static bool right(const struct contest *contest, entry_t entry) {
    return !waiting(contest, entry) && entry->verdict == VERDICT_ACCEPTED;
}

static bool before(entry_t a, entry_t b) {
    return a->at_ms < b->at_ms || (a->at_ms == b->at_ms && a->id < b->id);
}

static bool competes(const struct contest *contest, size_t team) {
    return contest->teams[team].ranked && !contest->teams[team].disqualified;
}

static entry_t first_accept(const struct contest *contest, size_t team, size_t problem) {
    entry_t first = NULL;
    EACH_ENTRY(contest, entry) {
        if (exists(contest, entry, team, problem) && right(contest, entry) &&
            (!first || before(entry, first)))
            first = entry;
    }
    return first;
}

static bool nobody_may_be_earlier(const struct contest *contest, entry_t accept) {
    EACH_ENTRY(contest, entry) {
        if (exists(contest, entry, entry->team, accept->problem) &&
            competes(contest, entry->team) && before(entry, accept) &&
            (waiting(contest, entry) || right(contest, entry)))
            return false;
    }
    return true;
}

static int64_t counted_time(const struct contest *contest, entry_t of) {
    bool any_retimed = false, any_masked = false;
    EACH_ENTRY(contest, entry) {
        if (exists(contest, entry, of->team, of->problem)) {
            any_retimed |= right(contest, entry) && entry->retimed;
            any_masked |= masked(contest, entry);
        }
    }
    bool frozen =
        contest->view.cover == COVER_FROZEN && under_cover(contest, of->team, of->problem);
    if (!any_retimed || any_masked || frozen ||
        contest->view.until_ms < contest->history.duration_ms)
        return of->time_ns;
    return of->retimed ? of->retimed_ns : 0;
}

static int64_t hundredths(const struct contest *contest, entry_t entry) {
    const struct history_problem *problem = &contest->problems[entry->problem];
    int64_t time_ns = counted_time(contest, entry);
    double share = !time_ns ? 0 : time_ns < 1000 ? 1 : 1000.0 / (double)time_ns;
    return 100 * problem->points + (int64_t)(100 * problem->speed_points * sqrt(share) + 0.5);
}

static void plain_speed(const struct contest *contest, entry_t accept,
                        struct scoreboard_cell *cell) {
    entry_t best = accept;
    EACH_ENTRY(contest, entry) {
        if (!exists(contest, entry, accept->team, accept->problem) || !right(contest, entry))
            continue;
        int64_t gain = hundredths(contest, entry) - hundredths(contest, best);
        if (gain > 0 || (gain == 0 && before(entry, best)))
            best = entry;
        int64_t time_ns = counted_time(contest, entry);
        if (time_ns && (!cell->time_ns || time_ns < cell->time_ns))
            cell->time_ns = time_ns;
    }
    cell->score = hundredths(contest, best);
    cell->minute = best->at_ms / 60000;
}

static struct scoreboard_cell plain_cell(const struct contest *contest, size_t team,
                                         size_t problem) {
    entry_t accept = first_accept(contest, team, problem);
    bool icpc = contest->history.scoring == SCORING_ICPC;
    struct scoreboard_cell cell = {.solved = accept, .minute = accept ? accept->at_ms / 60000 : 0};
    EACH_ENTRY(contest, entry) {
        if (!exists(contest, entry, team, problem) || (icpc && accept && before(accept, entry)))
            continue;
        cell.covered |= masked(contest, entry);
        cell.pending += waiting(contest, entry);
        cell.tries += !waiting(contest, entry) && entry->verdict != VERDICT_COMPILE_ERROR &&
                      entry->verdict != VERDICT_JUDGE_ERROR;
    }
    cell.first = accept && competes(contest, team) && nobody_may_be_earlier(contest, accept);
    if (accept && !icpc)
        plain_speed(contest, accept, &cell);
    return cell;
}

struct plain_board {
    struct scoreboard_cell cells[TEAMS][PROBLEMS];
    struct scoreboard_row rows[TEAMS];
};

/* The whole order of precedence as one number. */
static int64_t merit(const struct contest *contest, const struct scoreboard_row *row) {
    int64_t earned = contest->history.scoring == SCORING_ICPC ? row->solved : row->score;
    return earned * 1000000 - row->penalty * 100 - row->last_minute;
}

static void plain_totals(const struct contest *contest, size_t team, struct plain_board *plain) {
    struct scoreboard_row *row = &plain->rows[team];
    for (size_t problem = 0; problem < PROBLEMS; problem++) {
        struct scoreboard_cell cell = plain->cells[team][problem] =
            plain_cell(contest, team, problem);
        row->solved += cell.solved;
        row->score += cell.score;
        row->last_minute = cell.minute > row->last_minute ? cell.minute : row->last_minute;
        if (cell.solved && contest->history.scoring == SCORING_ICPC)
            row->penalty += cell.minute + (cell.tries - 1) * contest->history.penalty_minutes;
    }
}

static void plain_honours(const struct contest *contest, size_t team, struct plain_board *plain) {
    struct scoreboard_cell *cells = plain->cells[team];
    plain->rows[team].rank = 1;
    for (size_t problem = 0; problem < PROBLEMS; problem++)
        cells[problem].fastest = cells[problem].time_ns > 0;
    for (size_t other = 0; other < TEAMS; other++) {
        if (!competes(contest, other))
            continue;
        plain->rows[team].rank +=
            merit(contest, &plain->rows[other]) > merit(contest, &plain->rows[team]);
        for (size_t problem = 0; problem < PROBLEMS; problem++) {
            int64_t rival_ns = plain->cells[other][problem].time_ns;
            if (rival_ns && rival_ns < cells[problem].time_ns)
                cells[problem].fastest = false;
        }
    }
}

/* The comparison. */

static struct arena arena;

static bool same_row(const struct scoreboard_row *a, const struct scoreboard_row *b) {
    for (size_t i = 0; i < PROBLEMS; i++) {
        const struct scoreboard_cell *x = &a->cells[i], *y = &b->cells[i];
        if (x->tries != y->tries || x->pending != y->pending || x->solved != y->solved ||
            x->first != y->first || x->fastest != y->fastest || x->covered != y->covered ||
            x->minute != y->minute || x->time_ns != y->time_ns || x->score != y->score)
            return false;
    }
    return a->team == b->team && a->rank == b->rank && a->solved == b->solved &&
           a->penalty == b->penalty && a->score == b->score && a->last_minute == b->last_minute;
}

static void expect_plain_board(const struct contest *contest) {
    struct plain_board plain = {0};
    size_t listed = 0;
    for (size_t team = 0; team < TEAMS; team++) {
        plain.rows[team] = (struct scoreboard_row){.team = team, .cells = plain.cells[team]};
        plain_totals(contest, team, &plain);
        listed += !contest->teams[team].disqualified;
    }
    for (size_t team = 0; team < TEAMS; team++)
        if (competes(contest, team))
            plain_honours(contest, team, &plain);
    struct scoreboard board;
    scoreboard_compute(&contest->history, &contest->view, &arena, &board);
    bool same = board.row_count == listed;
    for (size_t i = 0; same && i < board.row_count; i++)
        same = same_row(&board.rows[i], &plain.rows[board.rows[i].team]) &&
               (!i || merit(contest, &board.rows[i - 1]) >= merit(contest, &board.rows[i]));
    arena_clear(&arena);
    if (!same)
        fprintf(stderr, "the boards differ for seed %u\n", contest->seed);
    REQUIRE(same);
}

static void boards_agree_after_every_judging(void) {
    for (unsigned seed = 1; seed <= SEEDS; seed++) {
        struct contest contest;
        generate(&contest, seed);
        /* Picking with repeats finishes judgings in any order, and rejudges some. */
        for (int step = 0; step < 2 * ENTRIES; step++) {
            judge_at_random(&contest, &contest.entries[pick(&contest, ENTRIES)]);
            expect_plain_board(&contest);
        }
    }
}

static void judge_all(struct contest *contest) {
    for (size_t i = 0; i < ENTRIES; i++)
        judge_at_random(contest, &contest->entries[i]);
}

static void expect_same_and_free(struct scoreboard *a, struct scoreboard *b) {
    REQUIRE(a->row_count == b->row_count);
    for (size_t i = 0; i < a->row_count; i++)
        CU_ASSERT(same_row(&a->rows[i], &b->rows[i]));
    arena_clear(&arena);
}

static void frozen_board_ignores_what_follows(void) {
    const struct scoreboard_view view = {COVER_FROZEN, HISTORY_NEVER, NULL};
    for (unsigned seed = 1; seed <= SEEDS; seed++) {
        struct contest contest;
        generate(&contest, seed);
        judge_all(&contest);
        struct scoreboard whole, cut;
        scoreboard_compute(&contest.history, &view, &arena, &whole);
        size_t kept = 0;
        for (size_t i = 0; i < contest.history.entry_count; i++) {
            contest.entries[i].retimed = false;
            if (contest.entries[i].at_ms < contest.history.freeze_ms)
                contest.entries[kept++] = contest.entries[i];
        }
        contest.history.entry_count = kept;
        scoreboard_compute(&contest.history, &view, &arena, &cut);
        expect_same_and_free(&whole, &cut);
    }
}

static void reveal_ends_on_the_open_board(void) {
    for (unsigned seed = 1; seed <= SEEDS; seed++) {
        struct contest contest;
        generate(&contest, seed);
        judge_all(&contest);
        memset(contest.uncover, 0, sizeof contest.uncover);
        struct scoreboard_view view = {COVER_REVEALING, HISTORY_NEVER, contest.uncover};
        struct scoreboard revealed, open;
        size_t team, problem;
        scoreboard_compute(&contest.history, &view, &arena, &revealed);
        while (scoreboard_next_reveal(&contest.history, &revealed, &team, &problem)) {
            REQUIRE(!contest.uncover[team * PROBLEMS + problem]);
            contest.uncover[team * PROBLEMS + problem] = true;
            scoreboard_compute(&contest.history, &view, &arena, &revealed);
        }
        view.cover = COVER_OPEN;
        scoreboard_compute(&contest.history, &view, &arena, &open);
        expect_same_and_free(&revealed, &open);
    }
}

const struct unit_test unit_tests[] = {
    {"random histories give the plain rules' board, in whatever order judgings finish",
     boards_agree_after_every_judging},
    {"the frozen board is the same whatever is submitted or re-timed after the freeze",
     frozen_board_ignores_what_follows},
    {"a finished reveal leaves the open board", reveal_ends_on_the_open_board},
    {NULL, NULL},
};
