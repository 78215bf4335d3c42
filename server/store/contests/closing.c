#include "server/store/contests/closing.h"

#include <inttypes.h>

#include "server/store/judgings.h"
#include "server/store/queue.h"
#include "server/topics.h"

json_t *closing_status(struct db *db, int64_t contest_id) {
    return db_row(db,
                  "SELECT (SELECT count(DISTINCT e.id) FROM jobs JOIN judgings waiting USING (id)"
                  "   JOIN official_entries e ON e.id = jobs.submission_id"
                  "   WHERE e.contest_id = $1 AND waiting.applies) AS pending,"
                  " count(*) FILTER (WHERE j.held) AS held,"
                  " count(*) FILTER (WHERE j.verdict = 'judge_error') AS judge_errors,"
                  " count(*) FILTER (WHERE j.ranked AND NOT t.disqualified) AS timed,"
                  " (SELECT count(*) FROM outdated_entries WHERE contest_id = $1) AS outdated,"
                  " (SELECT count(*) FROM rejudges WHERE contest_id = $1 AND state = 'open')"
                  "   AS open_rejudges,"
                  " (SELECT json_build_object('worker', r.worker, 'total', count(*),"
                  "    'done', count(j.verdict),"
                  "    'failed', count(*) FILTER (WHERE j.verdict IS NOT NULL AND NOT j.ranked))"
                  "  FROM retiming_rounds r JOIN judgings j ON j.id = r.judging_id"
                  "  WHERE r.contest_id = $1 GROUP BY r.worker) AS retiming"
                  " FROM official_entries e JOIN teams t ON t.id = e.team_id"
                  " LEFT JOIN judgings j ON j.id = e.judging_id WHERE e.contest_id = $1",
                  contest_id);
}

bool closing_is_retimed(struct db *db, int64_t contest_id) {
    return db_flag(db,
                   "SELECT bool_and(j.verdict IS NOT NULL) FROM retiming_rounds r"
                   " JOIN judgings j ON j.id = r.judging_id WHERE r.contest_id = $1",
                   contest_id);
}

json_t *closing_workers(struct db *db, int64_t contest_id) {
    return db_rows(db,
                   "SELECT w.worker_id AS id, w.worker AS name FROM offers w JOIN contests c"
                   " ON c.device_model = w.model WHERE c.id = $1 AND w.state = 'online'"
                   " AND w.languages ?& ARRAY(SELECT DISTINCT language FROM official_entries e"
                   "   JOIN judgings j ON j.id = e.judging_id WHERE e.contest_id = $1 AND j.ranked)"
                   " ORDER BY w.last_seen_at DESC",
                   contest_id);
}

/* Every other round runs backwards, so that a card which warms up favours no team. */
static json_t *retiming_order(struct db *db, int64_t contest_id, int64_t each, int64_t rounds) {
    return db_column(db,
                     "SELECT id FROM ("
                     "  SELECT e.id, e.problem_id, row_number() OVER"
                     "    (PARTITION BY e.team_id, e.problem_id ORDER BY j.time_ns, e.id) AS place"
                     "  FROM official_entries e JOIN judgings j ON j.id = e.judging_id"
                     "  JOIN submissions s ON s.id = e.id WHERE e.contest_id = $1 AND j.ranked AND "
                     "s.source <> ''"
                     ") entries, generate_series(1, $3::integer) round WHERE place <= $2"
                     " ORDER BY problem_id, round, CASE WHEN round % 2 = 1 THEN id ELSE -id END",
                     contest_id, each, rounds);
}

void closing_start_retiming(struct db *db, int64_t contest_id, const json_t *worker, int64_t each,
                            int64_t rounds) {
    struct job_order order = {
        .priority = PRIORITY_CONTEST_REJUDGE,
        .fair_key = arena_printf(db_arena(db), "retiming:%" PRId64, contest_id),
        .is_trial = true,
        .only_worker_id = json_get_integer(worker, "id", 0),
    };
    json_t *judgings = queue_add_series(db, &order, retiming_order(db, contest_id, each, rounds));
    db_run(db,
           "INSERT INTO retiming_rounds SELECT value::bigint, $2, $3 FROM jsonb_array_elements($1)",
           judgings, contest_id, json_object_get(worker, "name"));
}

void closing_drop_retiming(struct db *db, int64_t contest_id) {
    queue_withdraw(
        db, db_column(db, "DELETE FROM retiming_rounds WHERE contest_id = $1 RETURNING judging_id",
                      contest_id));
}

void closing_begin_reveal(struct db *db, int64_t contest_id) {
    db_run(db, "UPDATE contests SET reveal_began_at = now() WHERE id = $1", contest_id);
}

void closing_reveal_cell(struct db *db, int64_t team_id, int64_t problem_id) {
    db_run(db, "INSERT INTO revealed_cells (team_id, problem_id) VALUES ($1, $2)", team_id,
           problem_id);
}

/*
 * A private contest opens to nobody new. A problem that another contest still needs stays hidden,
 * and a disqualified team's entries stay off the practice boards.
 */
static void open_if_concluded(struct db *db, int64_t contest_id) {
    if (!db_flag(db, "SELECT concluded AND visibility <> 'private' FROM contests WHERE id = $1",
                 contest_id))
        return;
    db_run(db,
           "UPDATE problems p SET hidden = false FROM contest_problems cp"
           " WHERE cp.contest_id = $1 AND cp.problem_id = p.id AND p.hidden AND NOT EXISTS"
           " (SELECT FROM contest_problems other JOIN contests c ON c.id = other.contest_id"
           "  WHERE other.problem_id = p.id AND NOT c.concluded)",
           contest_id);
    json_t *standings =
        db_rows(db,
                "WITH opened AS (UPDATE submissions s SET published = true FROM teams t, users u"
                "  WHERE s.contest_id = $1 AND t.id = s.team_id AND u.id = s.user_id"
                "  AND NOT t.disqualified AND NOT u.deleted"
                "  RETURNING user_id, problem_id)"
                " SELECT DISTINCT user_id, problem_id FROM opened ORDER BY 1, 2",
                contest_id);
    for (size_t i = 0; i < json_array_size(standings); i++) {
        const json_t *standing = json_array_get(standings, i);
        judgings_refresh_standing(db, json_get_integer(standing, "user_id", 0),
                                  json_get_integer(standing, "problem_id", 0));
    }
    db_publish(db, "%s", TOPIC_EVERYTHING);
}

void closing_thaw(struct db *db, int64_t contest_id) {
    db_run(
        db,
        "UPDATE contests SET thawed_at = now(), reveal_began_at = coalesce(reveal_began_at, now())"
        " WHERE id = $1",
        contest_id);
    open_if_concluded(db, contest_id);
}

void closing_finalise(struct db *db, int64_t contest_id, const struct history *history) {
    struct buffer ids = {0}, rooflines = {0};
    for (size_t i = 0; i < history->entry_count; i++) {
        buffer_printf(&ids, "%s%" PRId64, i ? "," : "", history->entries[i].id);
        buffer_printf(&rooflines, "%s%.17g", i ? "," : "", history->entries[i].roofline_ns);
    }
    db_run(
        db,
        "INSERT INTO final_entries"
        " SELECT e.id, j.id, CASE WHEN j.ranked THEN j.time_ns END, scored.roofline_ns"
        " FROM official_entries e JOIN judgings j ON j.id = e.judging_id"
        " LEFT JOIN unnest(string_to_array($2, ',')::bigint[], string_to_array($3, ',')::float8[])"
        "   scored (id, roofline_ns) ON scored.id = e.id WHERE e.contest_id = $1",
        contest_id, buffer_text(&ids), buffer_text(&rooflines));
    buffer_free(&ids);
    buffer_free(&rooflines);
    db_run(db, "UPDATE contests SET finalised_at = now() WHERE id = $1", contest_id);
    open_if_concluded(db, contest_id);
}
