#include "server/store/contests/rejudges.h"

#include <inttypes.h>

#include "server/store/queue.h"
#include "server/topics.h"

#define LARGE_REJUDGE 1000

/* An entry's first judging counts as pending too: ending later, it would undo the rejudge. */
#define CONTEST_REJUDGES                                                                           \
    "SELECT r.id, r.reason, r.state, r.created_at,"                                                \
    " (SELECT count(*) FROM rejudge_trials WHERE rejudge_id = r.id) AS total,"                     \
    " (SELECT count(DISTINCT t.submission_id) FROM jobs JOIN judgings j USING (id)"                \
    "  JOIN rejudge_trials t ON t.submission_id = jobs.submission_id"                              \
    "  WHERE r.state = 'open' AND t.rejudge_id = r.id AND (j.applies OR j.id = t.judging_id))"     \
    " AS pending FROM rejudges r WHERE r.contest_id = $1"

json_t *rejudges_list(struct db *db, int64_t contest_id) {
    return db_rows(db, CONTEST_REJUDGES " ORDER BY r.id DESC", contest_id);
}

json_t *rejudges_find(struct db *db, int64_t contest_id, int64_t id) {
    return db_row(db, CONTEST_REJUDGES " AND r.id = $2", contest_id, id);
}

int64_t rejudges_overlapping(struct db *db, int64_t contest_id, const json_t *submission_ids) {
    return db_integer(db,
                      "SELECT r.id FROM rejudges r JOIN rejudge_trials t ON t.rejudge_id = r.id"
                      " WHERE r.contest_id = $1 AND r.state = 'open' AND t.submission_id IN"
                      " (SELECT value::bigint FROM jsonb_array_elements($2)) LIMIT 1",
                      contest_id, submission_ids);
}

int64_t rejudges_start(struct db *db, int64_t contest_id, const char *reason,
                       const json_t *submission_ids) {
    int64_t id =
        db_integer(db, "INSERT INTO rejudges (contest_id, reason) VALUES ($1, $2) RETURNING id",
                   contest_id, reason);
    struct job_order order = {.priority = PRIORITY_CONTEST_REJUDGE,
                              .fair_key = arena_printf(db_arena(db), "rejudge:%" PRId64, id),
                              .is_trial = true};
    json_t *trials = queue_add_series(db, &order, submission_ids);
    db_run(db,
           "INSERT INTO rejudge_trials SELECT $1, submission_id, id"
           " FROM jsonb_array_elements($2) JOIN judgings ON id = value::bigint",
           id, trials);
    /* Plans that were made for a small rejudge take quadratic time on a large one. */
    if (json_array_size(trials) > LARGE_REJUDGE)
        db_script(db, "ANALYZE (SKIP_LOCKED) rejudge_trials");
    return id;
}

/* $1 is the rejudge, and $2 whether times count. */
#define CHANGED_TRIALS                                                                             \
    " FROM rejudge_trials t JOIN submissions s ON s.id = t.submission_id"                          \
    " JOIN judgings new ON new.id = t.judging_id"                                                  \
    " JOIN judgings old ON old.id = coalesce(t.old_judging_id, s.judging_id)"                      \
    " WHERE t.rejudge_id = $1 AND new.verdict IS NOT NULL AND (new.verdict <> old.verdict"         \
    "   OR ($2 AND (new.time_ns, new.ranked) IS DISTINCT FROM (old.time_ns, old.ranked)))"

int64_t rejudges_count_changes(struct db *db, int64_t id, bool times) {
    return db_integer(db, "SELECT count(*)" CHANGED_TRIALS, id, times);
}

json_t *rejudges_changes(struct db *db, int64_t id, bool times, int64_t offset, int64_t limit) {
    return db_rows(
        db,
        "SELECT s.id AS submission_id, (SELECT name FROM teams WHERE id = s.team_id) AS team,"
        " (SELECT label FROM contest_problems"
        "  WHERE contest_id = s.contest_id AND problem_id = s.problem_id),"
        " old.verdict AS old_verdict, new.verdict AS new_verdict,"
        " old.time_ns AS old_time_ns, new.time_ns AS new_time_ns" CHANGED_TRIALS
        " ORDER BY t.submission_id OFFSET $3 LIMIT $4",
        id, times, offset, limit);
}

static void close_as(struct db *db, int64_t id, const char *state) {
    db_run(db, "UPDATE rejudges SET state = $2 WHERE id = $1", id, state);
    db_run(db,
           "UPDATE rejudge_trials t SET old_judging_id = s.judging_id FROM submissions s"
           " WHERE s.id = t.submission_id AND t.rejudge_id = $1",
           id);
}

/* Until their contest is final, entries count on no practice board, so nothing else follows. */
void rejudges_apply(struct db *db, int64_t id) {
    close_as(db, id, "applied");
    db_run(db,
           "UPDATE submissions s SET judging_id = j.id"
           " FROM rejudge_trials t JOIN judgings j ON j.id = t.judging_id"
           " WHERE t.rejudge_id = $1 AND s.id = t.submission_id AND j.verdict <> 'judge_error'",
           id);
    db_publish(db, "%s", TOPIC_EVERYTHING);
}

void rejudges_cancel(struct db *db, int64_t id) {
    queue_withdraw(
        db, db_column(db, "SELECT judging_id FROM rejudge_trials WHERE rejudge_id = $1", id));
    close_as(db, id, "cancelled");
}
