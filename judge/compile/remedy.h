/* The cause of a compile error and the way round it, for what cannot work on this judge. */
#ifndef JUDGE_COMPILE_REMEDY_H
#define JUDGE_COMPILE_REMEDY_H

#include "judge/compile/request.h"

struct remedy {
    enum verdict verdict;
    struct message message; /* empty when there is none */
    bool stands_alone;      /* the compiler's own words would tell a person nothing */
};

/* `message` is the compiler's. `line` is of the submission, or 0. */
struct remedy remedy_for(const struct program_request *request, const char *message, int line);

#endif
