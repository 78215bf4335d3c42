#include "server/store/contests/accounts.h"

#include "server/store/users.h"

#define DIGEST "sha256(convert_to(u.password_hash, 'UTF8'))"

void accounts_give_password(struct db *db, int64_t contest_id, int64_t user_id,
                            const char *password_hash) {
    users_set_password_hash(db, user_id, password_hash);
    db_run(db,
           "INSERT INTO contest_accounts SELECT u.id, $2, " DIGEST " FROM users u WHERE u.id = $1"
           " ON CONFLICT (user_id) DO UPDATE SET password_digest = excluded.password_digest",
           user_id, contest_id);
}

/*
 * A new password gives the organiser the account. That is nothing new only while it still has the
 * password that the contest gave it, and no part in anything beyond the contest.
 */
json_t *accounts_lock(struct db *db, int64_t contest_id, int64_t team_id, int64_t caller,
                      int64_t limit) {
    return db_rows(
        db,
        "SELECT u.id, u.username, nullif(u.display_name, '') AS display_name, t.name AS team,"
        " is_organiser(u.id, $1) AS organiser,"
        " CASE WHEN made.user_id IS NULL THEN 'not_made_here'"
        "      WHEN made.password_digest <> " DIGEST " THEN 'own_password'"
        "      WHEN u.id = $3 THEN 'yourself'"
        "      WHEN u.role = 'admin'"
        "        OR EXISTS (SELECT FROM team_members WHERE user_id = u.id AND contest_id <> $1)"
        "        OR EXISTS (SELECT FROM contest_organisers WHERE user_id = u.id AND contest_id <> "
        "$1)"
        "      THEN 'used_elsewhere' END AS kept"
        " FROM (SELECT user_id FROM contest_accounts WHERE contest_id = $1 UNION"
        "       SELECT user_id FROM team_members WHERE contest_id = $1 AND NOT is_virtual) people"
        " JOIN users u ON u.id = people.user_id"
        " LEFT JOIN contest_accounts made ON made.user_id = u.id AND made.contest_id = $1"
        " LEFT JOIN team_members m ON m.user_id = u.id AND m.contest_id = $1 AND NOT m.is_virtual"
        " LEFT JOIN teams t ON t.id = m.team_id"
        " WHERE NOT u.deleted AND ($2::bigint = 0 OR t.id = $2)"
        " ORDER BY lower(t.name), lower(u.username) LIMIT $4 FOR NO KEY UPDATE OF u",
        contest_id, team_id, caller, limit);
}
