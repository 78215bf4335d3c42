#include "server/store/contests/messages.h"

#include "server/store/contests/contests.h"

#define MESSAGES_WITH_LABELS                                                                       \
    " FROM contest_messages m LEFT JOIN contest_problems cp"                                       \
    " ON (cp.contest_id, cp.problem_id) = (m.contest_id, m.problem_id)"

json_t *messages_list(struct db *db, int64_t contest_id, int64_t viewer) {
    return db_rows(db,
                   "SELECT m.id, t.id AS team_id, t.name AS team, cp.label AS problem, m.question,"
                   " m.answer, m.public, m.created_at, m.answered_at" MESSAGES_WITH_LABELS
                   " LEFT JOIN teams t ON t.id = m.team_id AND ((SELECT is_organiser($2, $1))"
                   "   OR t.id IN (SELECT team_id FROM team_members WHERE user_id = $2))"
                   " WHERE m.contest_id = $1 AND (m.public OR t.id IS NOT NULL)"
                   " AND (m.problem_id IS NULL OR"
                   "      (SELECT can_see_contest_problems($2, c) FROM contests c WHERE id = $1))"
                   " ORDER BY m.id DESC",
                   contest_id, viewer);
}

json_t *messages_for_export(struct db *db, int64_t contest_id) {
    return db_rows(db,
                   "SELECT m.id, m.team_id, cp.label AS problem, m.question, m.answer, m.public,"
                   " (1000 * extract(epoch FROM m.created_at))::bigint AS created_ms,"
                   " (1000 * extract(epoch FROM m.answered_at))::bigint AS answered_ms" //
                   MESSAGES_WITH_LABELS " WHERE m.contest_id = $1"
                   " AND (m.public OR m.team_id IS NOT NULL) ORDER BY m.id DESC",
                   contest_id);
}

/* Most messages concern one team, and need not wake every viewer. */
static void publish(struct db *db, int64_t contest_id, int64_t team_id, bool to_all) {
    if (to_all) {
        db_publish(db, TOPIC_CONTEST_NEWS, contest_id);
    } else {
        db_publish(db, TOPIC_CONTEST_JURY, contest_id);
        db_publish(db, TOPIC_CONTEST_TEAM, team_id);
    }
}

int64_t messages_ask(struct db *db, int64_t contest_id, int64_t team_id, int64_t problem_id,
                     const char *question) {
    publish(db, contest_id, team_id, false);
    return db_integer(db,
                      "INSERT INTO contest_messages (contest_id, team_id, problem_id, question)"
                      " VALUES ($1, $2, nullif($3::bigint, 0), $4) RETURNING id",
                      contest_id, team_id, problem_id, question);
}

int64_t messages_announce(struct db *db, int64_t contest_id, int64_t problem_id, const char *text) {
    publish(db, contest_id, 0, true);
    return db_integer(db,
                      "INSERT INTO contest_messages (contest_id, problem_id, answer, public,"
                      " answered_at) VALUES ($1, nullif($2::bigint, 0), $3, true, now())"
                      " RETURNING id",
                      contest_id, problem_id, text);
}

json_t *messages_find(struct db *db, int64_t contest_id, int64_t id) {
    return db_row(db,
                  "SELECT answer, public, answered_at FROM contest_messages WHERE contest_id = $1 "
                  "AND id = $2",
                  contest_id, id);
}

void messages_answer(struct db *db, int64_t contest_id, int64_t id, const char *answer,
                     bool is_public) {
    json_t *old =
        db_row(db,
               "UPDATE contest_messages m SET answer = $3, public = $4 OR m.question IS NULL,"
               " answered_at = now() FROM contest_messages old"
               " WHERE m.contest_id = $1 AND m.id = $2 AND old.id = m.id"
               " RETURNING old.team_id, old.public",
               contest_id, id, answer, is_public);
    publish(db, contest_id, json_get_integer(old, "team_id", 0),
            is_public || json_get_flag(old, "public"));
}

int64_t messages_unanswered(struct db *db, int64_t contest_id, int64_t team_id) {
    return db_integer(db,
                      "SELECT count(*) FROM contest_messages"
                      " WHERE contest_id = $1 AND team_id = $2 AND answer IS NULL",
                      contest_id, team_id);
}
