/* The seccomp filters, as BPF programs. */
#ifndef JUDGE_SANDBOX_FILTER_H
#define JUDGE_SANDBOX_FILTER_H

#include "judge/sandbox/sandbox.h"

/* A submission's host code gets both, on top of its profile's. */
enum host_filter {
    HOST_FILTER_LOADING, /* while it is loaded: the loader must still open and map it */
    HOST_FILTER_RUNNING, /* from then on */
};

/* Each returns a memory file that holds the program, or -1. */
int filter_for_profile(enum sandbox_profile profile, struct error *error);
int filter_for_host_code(enum host_filter stage, struct error *error);

#endif
