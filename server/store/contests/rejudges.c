#include "server/store/contests/rejudges.h"

#include <inttypes.h>

#include "server/store/judgings.h"
#include "server/store/queue.h"

/* An entry's first judging counts as pending too: ending later, it would undo the rejudge. */
#define CONTEST_REJUDGES                                                                           \
    "SELECT r.id, r.reason, r.state, r.created_at, count(t.judging_id) AS total,"                  \
    " count(*) FILTER (WHERE r.state = 'open' AND EXISTS"                                          \
    "   (SELECT FROM jobs JOIN judgings j USING (id) WHERE jobs.submission_id = t.submission_id"   \
    "    AND (j.applies OR j.id = t.judging_id))) AS pending"                                      \
    " FROM rejudges r LEFT JOIN rejudge_trials t ON t.rejudge_id = r.id WHERE r.contest_id = $1"

json_t *rejudges_list(struct db *db, int64_t contest_id) {
    return db_rows(db, CONTEST_REJUDGES " GROUP BY r.id ORDER BY r.id DESC", contest_id);
}

json_t *rejudges_find(struct db *db, int64_t contest_id, int64_t id) {
    return db_row(db, CONTEST_REJUDGES " AND r.id = $2 GROUP BY r.id", contest_id, id);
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
    return id;
}

json_t *rejudges_changes(struct db *db, int64_t id, bool times) {
    return db_rows(
        db,
        "SELECT s.id AS submission_id, teams.name AS team, cp.label, old.verdict AS old_verdict,"
        " new.verdict AS new_verdict, old.time_ns AS old_time_ns, new.time_ns AS new_time_ns"
        " FROM rejudge_trials t JOIN submissions s ON s.id = t.submission_id"
        " JOIN teams ON teams.id = s.team_id JOIN judgings new ON new.id = t.judging_id"
        " JOIN judgings old ON old.id = coalesce(t.old_judging_id, s.judging_id)"
        " JOIN contest_problems cp ON (cp.contest_id, cp.problem_id) = (s.contest_id, s.problem_id)"
        " WHERE t.rejudge_id = $1 AND new.verdict IS NOT NULL"
        " AND (new.verdict <> old.verdict"
        "   OR ($2 AND (new.time_ns, new.ranked) IS DISTINCT FROM (old.time_ns, old.ranked))) "
        "ORDER BY s.id",
        id, times);
}

static void close_as(struct db *db, int64_t id, const char *state) {
    db_run(db, "UPDATE rejudges SET state = $2 WHERE id = $1", id, state);
    db_run(db,
           "UPDATE rejudge_trials t SET old_judging_id = s.judging_id FROM submissions s"
           " WHERE s.id = t.submission_id AND t.rejudge_id = $1",
           id);
}

#define TRIALS                                                                                     \
    "SELECT j.id FROM rejudge_trials t JOIN judgings j ON j.id = t.judging_id"                     \
    " WHERE t.rejudge_id = $1"

void rejudges_apply(struct db *db, int64_t id) {
    close_as(db, id, "applied");
    json_t *trials = db_column(db, TRIALS " AND j.verdict <> 'judge_error' ORDER BY j.id", id);
    for (size_t i = 0; i < json_array_size(trials); i++)
        judgings_make_effective(db, json_integer_value(json_array_get(trials, i)));
}

void rejudges_cancel(struct db *db, int64_t id) {
    close_as(db, id, "cancelled");
    queue_withdraw(db, db_column(db, TRIALS, id));
}
