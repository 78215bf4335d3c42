/*
 * __shared__ declarations that nvcc takes and clang refuses: of a type with a constructor, which
 * nvcc does not run; `extern` with a size or as a scalar; with __device__; with alignas after the
 * type.
 */
#ifndef JUDGE_COMPILE_SHARED_H
#define JUDGE_COMPILE_SHARED_H

#include "common/buffer.h"

/* Whether clang's log has an error of those kinds. */
bool shared_was_refused(const char *log);

/* Appends the source with its __shared__ declarations in the form of runtime/amd/shared.hpp. No
   line moves. One that has an initialiser stays as it is. False if none was changed. */
bool shared_rewrite(const char *source, struct buffer *out);

#endif
