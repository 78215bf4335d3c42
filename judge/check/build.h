/* Turns a problem's reference.c into a program, with the system's C compiler in the sandbox. */
#ifndef JUDGE_CHECK_BUILD_H
#define JUDGE_CHECK_BUILD_H

#include "common/problem/problem.h"

/* Appends the "reference.h" that the problem's reference.c includes. */
bool reference_write_header(const struct problem *problem, struct buffer *out, struct error *error);

/* Appends the executable, from the cache if it is there. */
bool reference_build(const struct problem *problem, struct buffer *program, struct error *error);

#endif
