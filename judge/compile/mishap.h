/* What can befall a whole file, and makes a compiler say many things that are beside the point. */
#ifndef JUDGE_COMPILE_MISHAP_H
#define JUDGE_COMPILE_MISHAP_H

#include "judge/outcome.h"

/*
 * For a source that did not compile: gives the verdict and returns true if it is Python, has
 * characters that only look like C++'s, or has more static data than can be linked.
 */
bool mishap_report(const char *source, const char *log, struct outcome *outcome);

#endif
