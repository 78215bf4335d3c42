/* Taking a submission, for practice and for contests. */
#ifndef SERVER_API_SUBMIT_H
#define SERVER_API_SUBMIT_H

#include "server/api/api.h"

struct submit_terms {
    const json_t *problem;       /* from require_problem */
    const char *device_model;    /* NULL lets the body choose */
    int64_t contest_id, team_id; /* 0 for practice. A contest's entry starts unpublished. */
    bool is_virtual; /* a run after the contest, which waits and is limited as practice is */
    bool forbids_libraries;
    /*
     * Called last, for a submission that is neither a repeat nor refused, with the user locked.
     * It may answer with an error and return false. May be NULL.
     */
    bool (*admit)(struct request *request, const char *mode, const char *language, void *context);
    void *context;
};

/*
 * Reads a body that spreads the type Code, applies the limits and the Idempotency-Key, stores and
 * queues the submission, and answers with a Receipt (200 or 201) or an error. Returns the id of a
 * new submission, else 0. The route needs BODY_LIMIT_SOURCE.
 */
int64_t submit(struct request *request, const struct submit_terms *terms);

#endif
