/* The three means of holding a sandbox to its limits: rlimits, a cgroup, and counting. */
#ifndef JUDGE_SANDBOX_LIMITS_H
#define JUDGE_SANDBOX_LIMITS_H

#include <sys/types.h>

#include "judge/sandbox/sandbox.h"

/* Claims a delegated cgroup, if there is one. That works only before any child is started. */
void limits_initialize(void);

struct sandbox_limits limits_with_defaults(struct sandbox_limits limits);

/* Binds `process`, and all that it will start. */
bool limits_apply(pid_t process, const struct sandbox_limits *limits, bool limit_address_space,
                  struct error *error);

/* Undoes limits_apply once `process` has ended. Returns whether its cgroup ran out of memory. */
bool limits_release(pid_t process);

struct usage {
    uint64_t memory_bytes, tasks;
};

/* Of `process` and its descendants. RLIMIT_NPROC does not bind root, and no rlimit sums memory. */
struct usage limits_measure(pid_t process);

#endif
