#ifndef COMMON_UNITS_H
#define COMMON_UNITS_H

#include <stddef.h>

#define KIB ((size_t)1024)
#define MIB (1024 * KIB)

#endif
