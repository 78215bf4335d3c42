/* Taking a problem package, from an admin or from a contest's organiser. */
#ifndef SERVER_API_PROBLEM_UPLOAD_H
#define SERVER_API_PROBLEM_UPLOAD_H

#include "server/api/api.h"

/*
 * Checks and stores the body's `package`, and answers with an Uploaded (200 or 201) or an error.
 * With a contest, a new problem is hidden and belongs to it, and only its own can be replaced.
 * Returns the problem's id, or 0. The route needs BODY_LIMIT_LARGE.
 */
int64_t problem_upload(struct request *request, int64_t contest_id);

#endif
