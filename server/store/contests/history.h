/* Loads what a board is computed from. It needs a snapshot, or the contest's lock. */
#ifndef SERVER_STORE_CONTESTS_HISTORY_H
#define SERVER_STORE_CONTESTS_HISTORY_H

#include "server/scoring/history.h"
#include "server/store/db.h"

struct history_scope {
    int64_t contest_id;
    int64_t viewer;     /* decides whether the problems exist yet; the public is 0 */
    int64_t team_id;    /* adds this team, if it is virtual */
    bool only_team;     /* leaves out all the others */
    int64_t rejudge_id; /* also loads `rejudged` */
};

/* Instants are milliseconds since 1970, and 0 for what has not happened. */
struct contest_record {
    struct history history;
    struct history rejudged; /* as if the scope's rejudge were applied */
    int64_t now_ms, start_ms, reveal_began_ms, thawed_ms, finalised_ms;
    int64_t virtual_start_ms; /* of the scope's team */
    bool modelled;
    bool *revealed;       /* for each team and problem */
    size_t last_revealed; /* an index into `revealed`, or SIZE_MAX */
};

/* All of it lives in the arena of `db`. After a failure of the database it is empty. */
struct contest_record history_load(struct db *db, const struct history_scope *scope);

#endif
