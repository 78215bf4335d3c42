/* One claimed job, from its claim to its result. */
#ifndef JUDGE_WORKER_JOB_H
#define JUDGE_WORKER_JOB_H

#include "judge/worker/worker.h"

/* Starts the job on a thread of its own, and counts it in `worker->job_count` until it has ended.
 */
void job_start(struct worker *worker, const json_t *claim);

#endif
