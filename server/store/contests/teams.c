#include "server/store/contests/teams.h"

/* $1 is the contest, and $2 the viewer. */
#define VISIBLE_TEAMS                                                                              \
    "SELECT t.id, t.name, t.affiliation, t.external_id, t.ranked, t.disqualified,"                 \
    " CASE WHEN inside THEN t.invitation END AS invitation,"                                       \
    " (SELECT coalesce(json_agg(json_build_object('username', u.username,"                         \
    "                  'display_name', u.display_name) ORDER BY u.username), '[]')"                \
    "  FROM team_members m JOIN users u ON u.id = m.user_id"                                       \
    "  WHERE m.team_id = t.id AND NOT u.deleted) AS members"                                       \
    " FROM teams t,"                                                                               \
    " LATERAL (SELECT (SELECT is_organiser($2, $1)) OR is_in_team($2, t.id)) viewer (inside)"      \
    " WHERE t.contest_id = $1 AND t.virtual_start IS NULL AND (inside OR NOT t.disqualified)"

#define OFFICIAL_TEAMS " FROM teams WHERE contest_id = $1 AND virtual_start IS NULL"

json_t *teams_list(struct db *db, int64_t contest_id, int64_t viewer) {
    return db_rows(db, VISIBLE_TEAMS " ORDER BY lower(t.name)", contest_id, viewer);
}

json_t *teams_find(struct db *db, int64_t contest_id, int64_t viewer, int64_t id) {
    return db_row(db, VISIBLE_TEAMS " AND t.id = $3", contest_id, viewer, id);
}

json_t *teams_names(struct db *db, int64_t contest_id) {
    return db_rows(db, "SELECT id, name" OFFICIAL_TEAMS " ORDER BY id DESC", contest_id);
}

int64_t teams_by_external_id(struct db *db, int64_t contest_id, const char *external_id) {
    return db_integer(db, "SELECT id" OFFICIAL_TEAMS " AND external_id = $2", contest_id,
                      external_id);
}

int64_t teams_by_invitation(struct db *db, int64_t contest_id, const char *invitation) {
    return db_integer(db, "SELECT id" OFFICIAL_TEAMS " AND invitation = $2", contest_id,
                      invitation);
}

int64_t teams_of_user(struct db *db, int64_t contest_id, int64_t user_id) {
    return db_integer(db,
                      "SELECT team_id FROM team_members"
                      " WHERE contest_id = $1 AND user_id = $2 AND NOT is_virtual",
                      contest_id, user_id);
}

int64_t teams_create(struct db *db, int64_t contest_id, const char *name) {
    return db_integer(db,
                      "INSERT INTO teams (contest_id, name) VALUES ($1, $2)"
                      " ON CONFLICT DO NOTHING RETURNING id",
                      contest_id, name);
}

int64_t teams_count(struct db *db, int64_t contest_id) {
    return db_integer(db, "SELECT count(*)" OFFICIAL_TEAMS, contest_id);
}

int64_t teams_largest(struct db *db, int64_t contest_id) {
    return db_integer(db,
                      "SELECT count(*) FROM team_members m JOIN users u ON u.id = m.user_id"
                      " WHERE contest_id = $1 AND NOT u.deleted"
                      " GROUP BY team_id ORDER BY 1 DESC LIMIT 1",
                      contest_id);
}

void teams_update(struct db *db, int64_t id, const json_t *changes) {
    db_run(db,
           "UPDATE teams t SET (name, affiliation, external_id, ranked, disqualified) ="
           " (SELECT name, nullif(affiliation, ''), external_id, ranked, disqualified"
           "  FROM jsonb_populate_record(t, $2)) WHERE id = $1",
           id, changes);
}

void teams_renew_invitation(struct db *db, int64_t id) {
    db_run(db, "UPDATE teams SET invitation = DEFAULT WHERE id = $1", id);
}

bool teams_delete(struct db *db, int64_t id) {
    return db_run(db,
                  "DELETE FROM teams WHERE id = $1"
                  " AND NOT EXISTS (SELECT FROM submissions WHERE team_id = $1)",
                  id);
}

void teams_add_member(struct db *db, int64_t id, int64_t user_id) {
    db_run(db,
           "INSERT INTO team_members"
           " SELECT contest_id, $2, virtual_start IS NOT NULL, id FROM teams WHERE id = $1",
           id, user_id);
}

bool teams_remove_member(struct db *db, int64_t id, int64_t user_id) {
    return db_run(db, "DELETE FROM team_members WHERE team_id = $1 AND user_id = $2", id, user_id);
}

json_t *teams_seats(struct db *db, int64_t id) {
    return db_row(db,
                  "SELECT t.name, t.ranked, count(u.id) AS members,"
                  " bool_or(is_organiser(u.id, t.contest_id)) AS has_organiser"
                  " FROM teams t LEFT JOIN team_members m ON m.team_id = t.id"
                  " LEFT JOIN users u ON u.id = m.user_id AND NOT u.deleted"
                  " WHERE t.id = $1 GROUP BY t.id",
                  id);
}

void teams_start_virtual(struct db *db, int64_t contest_id, int64_t user_id) {
    int64_t id = db_integer(db,
                            "INSERT INTO teams (contest_id, name, virtual_start)"
                            " VALUES ($1, 'Virtual', now()) RETURNING id",
                            contest_id);
    teams_add_member(db, id, user_id);
}

json_t *teams_lock_usage(struct db *db, int64_t id, int64_t problem_id) {
    /* A statement of its own, so that the counts include what the last holder added. */
    db_run(db, "SELECT FROM teams WHERE id = $1 FOR NO KEY UPDATE", id);
    return db_row(db,
                  "SELECT (SELECT disqualified FROM teams WHERE id = $1),"
                  " count(*) FILTER (WHERE s.judging_id IS NULL) AS pending,"
                  " count(*) FILTER (WHERE s.problem_id = $2 AND s.mode <> 'sample'"
                  "                  AND j.verdict IS DISTINCT FROM 'judge_error') AS entries"
                  " FROM submissions s LEFT JOIN judgings j ON j.id = s.judging_id"
                  " WHERE s.team_id = $1",
                  id, problem_id);
}
