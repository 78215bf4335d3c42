/* Starts bubblewrap. Its parent-death signal is tied to the calling thread. */
#ifndef JUDGE_SANDBOX_SPAWN_H
#define JUDGE_SANDBOX_SPAWN_H

#include <sys/types.h>

#include "judge/sandbox/sandbox.h"

struct spawned {
    pid_t process; /* leads a session and a process group of its own */
    int output;    /* what the program prints */
    int status;    /* bubblewrap's reports; it ends when bubblewrap does */
};

/* The calling thread must have SIGPIPE blocked. */
bool spawn_sandbox(const struct sandbox_request *request, const struct sandbox_limits *limits,
                   struct spawned *out, struct error *error);

#endif
