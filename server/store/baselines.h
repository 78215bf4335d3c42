/* A baseline is a problem's best worked kernel, judged like any submission but with no user. */
#ifndef SERVER_STORE_BASELINES_H
#define SERVER_STORE_BASELINES_H

#include "server/store/db.h"

/* Queues those that are missing or stale, for each device model that is online. */
void baselines_queue_missing(struct db *db);

#endif
