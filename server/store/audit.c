#include "server/store/audit.h"

void audit_add(struct db *db, const struct audit_entry *entry) {
    db_run(db,
           "INSERT INTO audit_log (actor_id, contest_id, action, subject, details) VALUES "
           "(nullif($1::bigint, 0), nullif($2::bigint, 0), $3, $4, coalesce($5::jsonb, '{}'))",
           entry->actor_id, entry->contest_id, entry->action, entry->subject, entry->details);
}

json_t *audit_list(struct db *db, int64_t contest_id, int64_t before, int64_t limit) {
    return db_rows(db,
                   "SELECT a.id, u.username AS actor, action, subject, details, contest_id, "
                   "       a.created_at "
                   "FROM audit_log a LEFT JOIN users u ON u.id = actor_id "
                   "WHERE ($1::bigint = 0 OR contest_id = $1) AND a.id < $2 "
                   "ORDER BY a.id DESC LIMIT $3",
                   contest_id, before, limit);
}
