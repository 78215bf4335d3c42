/* Turns what clang, gcc and nvcc say into findings and a verdict. */
#ifndef JUDGE_COMPILE_DIAGNOSTICS_H
#define JUDGE_COMPILE_DIAGNOSTICS_H

#include "judge/compile/request.h"
#include "judge/outcome.h"
#include "judge/sandbox/sandbox.h"

/* Keeps the log, adds a finding for each error and warning, and returns whether it compiled. */
bool diagnostics_report(const struct program_request *request, const struct sandbox_result *run,
                        struct outcome *outcome);

/* Appends a #define for each name that the submission defines and a header had defined before it.
   Returns whether there was any. */
bool diagnostics_rename_clashes(const char *log, struct buffer *prologue);

#endif
