/* The accounts that a contest's imports made, whose passwords its organisers hand out. */
#ifndef SERVER_STORE_CONTESTS_ACCOUNTS_H
#define SERVER_STORE_CONTESTS_ACCOUNTS_H

#include "server/store/db.h"

/* Only for an account that the contest has just made, or that accounts_lock finds no cause to keep.
 */
void accounts_give_password(struct db *db, int64_t contest_id, int64_t user_id,
                            const char *password_hash);

/*
 * Locks the team's members, or with team 0 all members and all accounts that the contest made:
 * {id, username, display_name, team, organiser, kept}. `kept` is null, or the type KeptBecause.
 */
json_t *accounts_lock(struct db *db, int64_t contest_id, int64_t team_id, int64_t caller,
                      int64_t limit);

#endif
