/* Reads NVIDIA's cubins. */
#ifndef JUDGE_OBJECT_CUBIN_H
#define JUDGE_OBJECT_CUBIN_H

#include "judge/object/code_object.h"

/* Fills in the kernels and variables from `bytes`. On false, code_object_free still applies. */
bool cubin_read(struct code_object *object, struct error *error);

#endif
