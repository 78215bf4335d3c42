/* Counters that start again when their window ends. Keys match in any letter case, and are kept
 * only as hashes, since they hold addresses and what people typed as a name. */
#ifndef SERVER_STORE_COUNTERS_H
#define SERVER_STORE_COUNTERS_H

#include "server/store/db.h"

void counters_add(struct db *db, const char *key, int64_t amount, int64_t window_seconds);

/* 0 while the counter is under `most`; else the seconds until its window ends. */
int64_t counters_wait_seconds(struct db *db, const char *key, int64_t most);

void counters_forget_old(struct db *db);

#endif
