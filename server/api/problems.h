/* Problems as a solver sees them. */
#ifndef SERVER_API_PROBLEMS_H
#define SERVER_API_PROBLEMS_H

#include "server/api/api.h"

/*
 * Rows of the type ProblemEntry for what `viewer` may see, with the standing of `user_id` on the
 * device. A problem of 0 lists all.
 */
json_t *problem_entries(struct request *request, int64_t viewer, int64_t user_id,
                        const json_t *device, int64_t problem_id);

#endif
