/* Elements of any problem type, on the CPU. */
#ifndef COMMON_PROBLEM_ELEMENT_H
#define COMMON_PROBLEM_ELEMENT_H

#include "common/problem/fill.h"

/* Element `index` of `elements`. Every type fits a double exactly. */
double element_load(enum element_type type, const void *elements, uint64_t index);

/* Rounds to nearest, ties to even. */
void element_store(enum element_type type, void *elements, uint64_t index, double value);

/* Writes elements [first, first + count) of the buffer to the start of `out`. */
void fill_range(const struct fill *fill, struct fill_key key, uint32_t argument, uint64_t first,
                uint64_t count, void *out);

#endif
