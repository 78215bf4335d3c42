/* The compilers that this machine has, as candidates for toolchain.c to try. */
#ifndef JUDGE_COMPILE_TOOLCHAIN_SEARCH_H
#define JUDGE_COMPILE_TOOLCHAIN_SEARCH_H

#include "judge/compile/toolchain.h"

bool toolchain_find_nvcc(struct toolchain *out, struct error *error);

/* Fills `out` with each pair of HIP's headers and a clang, the most wanted first, until `serves`.
 */
bool toolchain_find_clang(struct toolchain *out, bool (*serves)(struct toolchain *, void *),
                          void *context);

#endif
