#include "server/store/numbering.h"

void numbering_keep_pace(struct db *db) {
    db_run(db, "SELECT pace_counters()");
}

/* A counter that is over a second ahead, as after a large rejudge, is paced from there. */
void numbering_advance(struct db *db) {
    numbering_keep_pace(db);
    db_run(db, "DELETE FROM paced_counters WHERE NOT is_a_contest_frozen()");
    db_run(db, "UPDATE paced_counters c SET reached_at = now(), number = CASE "
               "  WHEN pg_sequence_last_value(counter::regclass) > paced_number(c, now()) + 100 "
               "  THEN pg_sequence_last_value(counter::regclass) ELSE paced_number(c, now()) END");
}
