/* The outputs of a problem's example. They are stored, because a server runs no reference. */
#ifndef JUDGE_AUTHOR_EXAMPLE_H
#define JUDGE_AUTHOR_EXAMPLE_H

#include "judge/author/report.h"
#include "judge/check/reference.h"

/* Reports whether the stored outputs are the reference's. False means that it could not run. */
bool example_check(struct report *report, struct reference *reference, struct error *error);

/* Rewrites FOLDER/problem.json with the outputs that the reference gives. */
bool example_write(const struct problem *problem, struct reference *reference, const char *folder,
                   struct error *error);

#endif
