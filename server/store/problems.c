#include "server/store/problems.h"

#define CURRENT_VERSION " JOIN problem_versions v ON (v.problem_id, v.version) = (p.id, p.version) "

json_t *problems_find(struct db *db, int64_t viewer, const char *slug) {
    return db_row(db,
                  "SELECT p.id, slug, title, p.version, package_hash AS hash, hidden, bundled, "
                  "  contest_id, can_manage_problem($1, p) AS can_manage, "
                  "  summary -> 'difficulty' AS difficulty, summary -> 'tags' AS tags, "
                  "  summary -> 'medals' AS medals, summary -> 'ranked' AS ranked "
                  "FROM problems p" CURRENT_VERSION
                  "WHERE slug = lower($2) AND can_see_problem($1, p)",
                  viewer, slug);
}

json_t *problems_list(struct db *db, int64_t viewer, int64_t user_id, const char *device_model,
                      int64_t problem_id) {
    return db_rows(
        db,
        "SELECT slug, title, coalesce(summary ->> 'summary', '') AS summary, p.version, "
        "  summary -> 'difficulty' AS difficulty, summary -> 'tags' AS tags, "
        "  summary -> 'medals' AS medals, hidden, "
        "  (SELECT count(*) FROM progress WHERE problem_id = p.id AND solved) AS solvers, "
        "  CASE WHEN g.solved THEN 'solved' WHEN g.tried THEN 'tried' ELSE 'new' END AS status, "
        "  b.time_ns, b.share, b.score, b.submission_id "
        "FROM problems p" CURRENT_VERSION "JOIN devices d ON d.model = $3 "
        "LEFT JOIN progress g ON g.user_id = $2 AND g.problem_id = p.id "
        "LEFT JOIN bests b ON b.user_id = $2 AND b.problem_id = p.id AND b.language = 'all' "
        "  AND b.problem_version = p.version AND b.device_model = d.model "
        "  AND b.harness_version = d.harness_version "
        "WHERE $4::bigint IN (0, p.id) AND can_see_problem($1, p) ORDER BY position, p.id",
        viewer, user_id, device_model, problem_id);
}

json_t *problems_list_for_admin(struct db *db) {
    return db_rows(
        db, "SELECT slug, title, p.version, package_hash AS hash, bundled, hidden, contest_id, "
            "  CASE WHEN EXISTS (SELECT FROM problem_versions "
            "                    WHERE problem_id = p.id AND version < p.version) "
            "         OR EXISTS (SELECT FROM devices WHERE harness_version > 1) "
            "  THEN (SELECT count(*) FROM rejudgeable WHERE problem_id = p.id AND outdated) "
            "  ELSE 0 END AS outdated "
            "FROM problems p" CURRENT_VERSION "ORDER BY position, p.id");
}

json_t *problems_detail(struct db *db, int64_t problem_id, int64_t user_id) {
    return db_row(db,
                  "SELECT description, (summary -> 'kernel_count') AS kernel_count, "
                  "  hints_opened, gave_up, solved FROM problems p" CURRENT_VERSION
                  "LEFT JOIN progress g ON g.user_id = $2 AND g.problem_id = p.id WHERE p.id = $1",
                  problem_id, user_id);
}

json_t *problems_kernels(struct db *db, int64_t problem_id) {
    return db_value(db, "SELECT kernels FROM problems p" CURRENT_VERSION "WHERE p.id = $1",
                    problem_id);
}

json_t *problems_summary(struct db *db, int64_t problem_id, int64_t version) {
    return db_value(db,
                    "SELECT summary FROM problem_versions "
                    "WHERE problem_id = $1 AND version = $2::bigint",
                    problem_id, version);
}

const char *problems_package(struct db *db, const char *hash) {
    return db_text(db, "SELECT body::text FROM packages WHERE hash = $1", hash);
}

void problems_open_hint(struct db *db, int64_t problem_id, int64_t user_id, int64_t hint_count) {
    db_run(db,
           "INSERT INTO progress AS old (user_id, problem_id, hints_opened) "
           "VALUES ($1, $2, least(1, $3)) ON CONFLICT (user_id, problem_id) "
           "DO UPDATE SET hints_opened = least(old.hints_opened + 1, $3)",
           user_id, problem_id, hint_count);
}

void problems_give_up(struct db *db, int64_t problem_id, int64_t user_id) {
    db_run(db,
           "INSERT INTO progress (user_id, problem_id, gave_up) VALUES ($1, $2, true) "
           "ON CONFLICT (user_id, problem_id) DO UPDATE SET gave_up = true",
           user_id, problem_id);
}

json_t *problems_progress_of(struct db *db, int64_t user_id) {
    return db_rows(db,
                   "SELECT slug AS problem, solved, hints_opened, gave_up "
                   "FROM progress JOIN problems p ON p.id = problem_id "
                   "WHERE user_id = $1 AND can_see_problem($1, p) ORDER BY position, p.id",
                   user_id);
}

void problems_set_hidden(struct db *db, int64_t problem_id, bool hidden) {
    db_run(db, "UPDATE problems SET hidden = $2 WHERE id = $1", problem_id, hidden);
    db_publish(db, TOPIC_PROBLEMS);
}

json_t *problems_lock(struct db *db, const char *slug) {
    db_run(db, "SELECT pg_advisory_xact_lock(hashtext('wavejudge problem'), hashtext($1))", slug);
    return db_row(db,
                  "SELECT p.id, p.version, bundled, contest_id, package_hash AS hash, content_hash "
                  "FROM problems p" CURRENT_VERSION "WHERE slug = $1",
                  slug);
}

static bool save_version(struct db *db, int64_t problem_id, const struct problem_record *record) {
    db_run(db, "INSERT INTO packages VALUES ($1, $2) ON CONFLICT DO NOTHING", record->hash,
           record->package);
    return db_run(
        db,
        "INSERT INTO problem_versions AS old (problem_id, version, package_hash, content_hash, "
        "                                     title, summary, description, kernels, baseline) "
        "SELECT $1, $2, $3, $4, $5::json ->> 'title', jsonb_build_object("
        "    'summary', $5 -> 'summary', 'difficulty', $5 -> 'difficulty', 'tags', $5 -> 'tags', "
        "    'medals', $5 -> 'medals', 'ranked', $5 -> 'ranked', "
        "    'kernel_count', json_array_length($6)), $5, $6, $7 "
        "ON CONFLICT (problem_id, version) DO UPDATE SET package_hash = $3, description = $5, "
        "  summary = excluded.summary, kernels = $6, baseline = $7 "
        "WHERE old.package_hash <> $3 OR old.description::text <> $5::text",
        problem_id, record->version, record->hash, record->content_hash, record->description,
        record->kernels, record->baseline);
}

int64_t problems_save(struct db *db, const struct problem_record *record) {
    int64_t id = db_integer(db,
                            "UPDATE problems SET version = $2, bundled = $3, position = "
                            "  coalesce(nullif($4, 0), position) WHERE slug = $1 RETURNING id",
                            record->slug, record->version, record->bundled, record->position);
    if (!id)
        id =
            db_integer(db,
                       "INSERT INTO problems (slug, version, bundled, hidden, contest_id, position)"
                       " VALUES ($1, $2, $3, $4, nullif($5::bigint, 0), "
                       "         coalesce(nullif($6, 0), 1000000)) RETURNING id",
                       record->slug, record->version, record->bundled, record->hidden,
                       record->contest_id, record->position);
    if (!save_version(db, id, record))
        return id;
    db_run(db,
           "UPDATE judgings SET problem_version = $2 WHERE problem_version <> $2 AND id IN ("
           "  SELECT q.id FROM jobs q JOIN submissions s ON s.id = q.submission_id "
           "  WHERE s.problem_id = $1 AND q.user_id IS NOT NULL AND q.attempt IS NULL "
           "  FOR UPDATE OF q SKIP LOCKED)",
           id, record->version);
    db_publish(db, TOPIC_PROBLEMS);
    return id;
}
