/* Problems, fetched from the server by hash and kept in memory. Any thread may call this. */
#ifndef JUDGE_WORKER_PACKAGES_H
#define JUDGE_WORKER_PACKAGES_H

#include "common/problem/problem.h"
#include "judge/client/api.h"

/* The problem, which the caller frees. On NULL, `reply` has the error and whether it may pass. */
struct problem *packages_load(struct api *api, const char *hash, struct api_reply *reply);

#endif
