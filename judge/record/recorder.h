/* The supervisor's side of recording: a sandboxed process that calls `solve` for each request. */
#ifndef JUDGE_RECORD_RECORDER_H
#define JUDGE_RECORD_RECORDER_H

#include "judge/compile/program.h"

struct recorder;

/* `host` is the submission's host side, a shared library. It is loaded once as a trial. */
struct recorder *recorder_open(const struct buffer *host, const struct code_object *module,
                               const struct program_request *request, struct outcome *outcome);
void recorder_close(struct recorder *recorder);

bool recorder_record(struct recorder *recorder, const struct instance *instance, struct plan *out,
                     struct outcome *outcome);

#endif
