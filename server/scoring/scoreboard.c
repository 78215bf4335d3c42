#include "server/scoring/scoreboard.h"

#include <math.h>
#include <stdlib.h>

#include "common/roofline.h"

/* One cell's entries, oldest first, and how much of them the reader may know. */
struct attempts {
    const struct history_entry *const *entries;
    size_t count;
    size_t known; /* how many of them show their verdicts */
    bool use_retimed;
};

/* For one problem, the earliest entry by a ranked team that is accepted or may yet be. */
struct contender {
    const struct history_entry *entry;
    bool accepted;
};

bool scoreboard_verdict_is_free(enum verdict verdict) {
    return verdict == VERDICT_COMPILE_ERROR || verdict == VERDICT_JUDGE_ERROR;
}

/* Not capped at 1, so that it still orders times that beat the roofline. */
static double share_of(const struct history_entry *entry, int64_t time_ns) {
    return time_ns > 0 ? entry->roofline_ns / (double)time_ns : 0;
}

static int64_t score_of(const struct history_problem *problem, double share) {
    double points = problem->points + problem->speed_points * roofline_score(share) / 100;
    return llround(points * SCORE_UNITS_PER_POINT);
}

static int compare(int64_t a, int64_t b) {
    return (a > b) - (a < b);
}

static int compare_submitted(const struct history_entry *a, const struct history_entry *b) {
    return a->at_ms != b->at_ms ? compare(a->at_ms, b->at_ms) : compare(a->id, b->id);
}

static size_t cell_index(const struct history *history, const struct history_entry *entry) {
    return entry->team * history->problem_count + entry->problem;
}

static int compare_by_cell(const void *left, const void *right, void *history) {
    const struct history_entry *a = *(const struct history_entry *const *)left;
    const struct history_entry *b = *(const struct history_entry *const *)right;
    int order = compare(cell_index(history, a), cell_index(history, b));
    return order ? order : compare_submitted(a, b);
}

static bool is_accepted(const struct history_entry *entry) {
    return entry->judged && entry->verdict == VERDICT_ACCEPTED;
}

/* Applies the view. This is the only place that knows about the freeze. */
static struct attempts cover_attempts(const struct history *history,
                                      const struct scoreboard_view *view,
                                      const struct history_entry *const *entries, size_t count) {
    struct attempts attempts = {entries, count, count, view->until_ms >= history->duration_ms};
    bool uncovered = view->uncover && view->uncover[cell_index(history, entries[0])];
    if (view->cover == COVER_OPEN || uncovered)
        return attempts;
    while (attempts.known && entries[attempts.known - 1]->at_ms >= history->freeze_ms)
        attempts.known--;
    /* Only a team's best entries are re-timed, so a new time would tell of later ones. */
    if (view->cover == COVER_FROZEN || attempts.known < count)
        attempts.use_retimed = false;
    if (view->cover == COVER_FROZEN)
        attempts.count = attempts.known;
    return attempts;
}

static void count_tries(const struct history *history, const struct attempts *attempts,
                        struct scoreboard_cell *cell) {
    for (size_t i = 0; i < attempts->count; i++) {
        if (cell->solved && history->scoring == SCORING_ICPC)
            return;
        const struct history_entry *entry = attempts->entries[i];
        if (i >= attempts->known || !entry->judged) {
            cell->pending++;
            cell->covered = i >= attempts->known;
            continue;
        }
        cell->tries += !scoreboard_verdict_is_free(entry->verdict);
        if (is_accepted(entry) && !cell->solved) {
            cell->solved = true;
            cell->minute = entry->at_ms / MS_PER_MINUTE;
        }
    }
}

/* Once some of a cell's entries are re-timed only those compete, or a lucky old time would win. */
static int64_t counted_time(const struct history_entry *entry, bool cell_is_retimed) {
    return !cell_is_retimed ? entry->time_ns : entry->retimed ? entry->retimed_ns : 0;
}

int64_t scoreboard_entry_score(const struct history *history, const struct scoreboard *board,
                               const struct history_entry *entry) {
    if (!is_accepted(entry))
        return 0;
    int64_t time_ns = counted_time(entry, board->cells[cell_index(history, entry)].retimed);
    return score_of(&history->problems[entry->problem], share_of(entry, time_ns));
}

static void score_speed(const struct history_problem *problem, const struct attempts *attempts,
                        struct scoreboard_cell *cell) {
    for (size_t i = 0; i < attempts->known && attempts->use_retimed; i++)
        cell->retimed |= is_accepted(attempts->entries[i]) && attempts->entries[i]->retimed;
    for (size_t i = 0; i < attempts->known; i++) {
        const struct history_entry *entry = attempts->entries[i];
        if (!is_accepted(entry))
            continue;
        int64_t time_ns = counted_time(entry, cell->retimed);
        double share = share_of(entry, time_ns);
        int64_t score = score_of(problem, share);
        if (score > cell->score) {
            cell->score = score;
            cell->minute = entry->at_ms / MS_PER_MINUTE;
        }
        if (share > cell->share) {
            cell->share = share;
            cell->time_ns = time_ns;
        }
    }
}

static void contend(const struct attempts *attempts, struct contender *contender) {
    for (size_t i = 0; i < attempts->count; i++) {
        const struct history_entry *entry = attempts->entries[i];
        bool decided = i < attempts->known && entry->judged;
        if (decided && !is_accepted(entry))
            continue;
        if (!contender->entry || compare_submitted(entry, contender->entry) < 0)
            *contender = (struct contender){entry, decided};
        return;
    }
}

static size_t gather_entries(const struct history *history, const struct scoreboard_view *view,
                             const struct history_entry **entries) {
    size_t count = 0;
    for (size_t i = 0; i < history->entry_count; i++) {
        const struct history_entry *entry = &history->entries[i];
        if (entry->at_ms >= 0 && entry->at_ms < history->duration_ms &&
            entry->at_ms <= view->until_ms && !history->teams[entry->team].disqualified)
            entries[count++] = entry;
    }
    qsort_r(entries, count, sizeof(const struct history_entry *), compare_by_cell, (void *)history);
    return count;
}

static void fill_cells(const struct history *history, const struct scoreboard_view *view,
                       struct arena *arena, struct scoreboard_cell *cells) {
    const struct history_entry **entries =
        arena_allocate(arena, history->entry_count * sizeof(const struct history_entry *));
    struct contender *contenders =
        arena_allocate(arena, history->problem_count * sizeof *contenders);
    size_t count = gather_entries(history, view, entries);
    for (size_t start = 0, end = 0; start < count; start = end) {
        const struct history_entry *oldest = entries[start];
        size_t index = cell_index(history, oldest);
        while (end < count && cell_index(history, entries[end]) == index)
            end++;
        struct attempts attempts = cover_attempts(history, view, entries + start, end - start);
        count_tries(history, &attempts, &cells[index]);
        if (history->scoring == SCORING_SPEED)
            score_speed(&history->problems[oldest->problem], &attempts, &cells[index]);
        if (history->teams[oldest->team].ranked)
            contend(&attempts, &contenders[oldest->problem]);
    }
    for (size_t problem = 0; problem < history->problem_count; problem++)
        if (contenders[problem].accepted)
            cells[cell_index(history, contenders[problem].entry)].first = true;
}

static void mark_fastest(const struct history *history, struct scoreboard *board, size_t problem) {
    double best = 0;
    for (size_t i = 0; i < board->row_count; i++)
        if (history->teams[board->rows[i].team].ranked)
            best = fmax(best, board->rows[i].cells[problem].share);
    for (size_t i = 0; i < board->row_count; i++) {
        struct scoreboard_cell *cell = &board->rows[i].cells[problem];
        cell->fastest =
            history->teams[board->rows[i].team].ranked && cell->time_ns && cell->share == best;
    }
}

static void total_row(const struct history *history, struct scoreboard_row *row) {
    for (size_t problem = 0; problem < history->problem_count; problem++) {
        const struct scoreboard_cell *cell = &row->cells[problem];
        if (!cell->solved)
            continue;
        row->solved++;
        row->score += cell->score;
        if (history->scoring == SCORING_ICPC)
            row->penalty += cell->minute + (int64_t)history->penalty_minutes * (cell->tries - 1);
        if (cell->minute > row->last_minute)
            row->last_minute = cell->minute;
    }
}

/* Negative when `a` stands higher; 0 for a tie. */
static int compare_standing(const struct history *history, const struct scoreboard_row *a,
                            const struct scoreboard_row *b) {
    int order = history->scoring == SCORING_ICPC ? compare(b->solved, a->solved)
                                                 : compare(b->score, a->score);
    if (!order)
        order = compare(a->penalty, b->penalty);
    return order ? order : compare(a->last_minute, b->last_minute);
}

static int compare_rows(const void *left, const void *right, void *history) {
    const struct scoreboard_row *a = left, *b = right;
    int order = compare_standing(history, a, b);
    return order ? order : compare(a->team, b->team);
}

static void rank_rows(const struct history *history, struct scoreboard *board) {
    qsort_r(board->rows, board->row_count, sizeof *board->rows, compare_rows, (void *)history);
    const struct scoreboard_row *above = NULL;
    int place = 0;
    for (size_t i = 0; i < board->row_count; i++) {
        struct scoreboard_row *row = &board->rows[i];
        if (!history->teams[row->team].ranked)
            continue;
        place++;
        row->rank = above && compare_standing(history, above, row) == 0 ? above->rank : place;
        above = row;
    }
}

static void fill_rows(const struct history *history, struct scoreboard *board) {
    for (size_t team = 0; team < history->team_count; team++) {
        if (history->teams[team].disqualified)
            continue;
        struct scoreboard_row *row = &board->rows[board->row_count++];
        *row = (struct scoreboard_row){.team = team,
                                       .cells = board->cells + team * history->problem_count};
        total_row(history, row);
    }
    rank_rows(history, board);
    for (size_t problem = 0; problem < history->problem_count; problem++)
        mark_fastest(history, board, problem);
}

void scoreboard_compute(const struct history *history, const struct scoreboard_view *view,
                        struct arena *arena, struct scoreboard *board) {
    size_t cell_count = history->team_count * history->problem_count;
    *board = (struct scoreboard){
        .rows = arena_allocate(arena, history->team_count * sizeof *board->rows),
        .cells = arena_allocate(arena, cell_count * sizeof *board->cells),
    };
    fill_cells(history, view, arena, board->cells);
    fill_rows(history, board);
}

bool scoreboard_next_reveal(const struct history *history, const struct scoreboard *board,
                            size_t *team, size_t *problem) {
    for (size_t i = board->row_count; i-- > 0;) {
        for (size_t column = 0; column < history->problem_count; column++) {
            if (board->rows[i].cells[column].covered) {
                *team = board->rows[i].team;
                *problem = column;
                return true;
            }
        }
    }
    return false;
}
