/*
 * The arithmetic of problem.json: a JSON number, or a string such as "2 * M * floor(N / 2)".
 * From loosest to tightest: ||, &&, comparisons, + -, * / %, unary -, ^. Values are doubles.
 */
#ifndef COMMON_PROBLEM_EXPRESSION_H
#define COMMON_PROBLEM_EXPRESSION_H

#include <jansson.h>

#include "common/error.h"

#define EXPRESSION_LENGTH_LIMIT 256

/* `variables` is an object of numbers. A result that is not finite is an error. */
bool expression_evaluate(const json_t *expression, const json_t *variables, double *out,
                         struct error *error);

#endif
