#include "server/store/counters.h"

void counters_add(struct db *db, const char *key, int64_t amount, int64_t window_seconds) {
    db_run(db,
           "INSERT INTO rate_counters AS old "
           "VALUES (md5(lower($1)), $2, now() + make_interval(secs => $3)) "
           "ON CONFLICT (key) DO UPDATE SET "
           "  used = excluded.used + CASE WHEN old.resets_at > now() THEN old.used ELSE 0 END, "
           "  resets_at = CASE WHEN old.resets_at > now() THEN old.resets_at "
           "                   ELSE excluded.resets_at END",
           key, amount, window_seconds);
}

int64_t counters_wait_seconds(struct db *db, const char *key, int64_t most) {
    return db_integer(db,
                      "SELECT ceil(extract(epoch FROM resets_at - now())) FROM rate_counters "
                      "WHERE key = md5(lower($1)) AND used >= $2 AND resets_at > now()",
                      key, most);
}

void counters_forget_old(struct db *db) {
    db_run(db, "DELETE FROM rate_counters WHERE key IN "
               "(SELECT key FROM rate_counters WHERE resets_at < now() FOR UPDATE SKIP LOCKED)");
}
