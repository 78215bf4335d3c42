/* Writes problem.json as a person would: whatever fits on one line stays on one line. */
#ifndef JUDGE_AUTHOR_LAYOUT_H
#define JUDGE_AUTHOR_LAYOUT_H

#include <jansson.h>

#include "common/error.h"

bool layout_write_definition(const json_t *definition, const char *folder, struct error *error);

#endif
