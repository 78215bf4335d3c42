/*
 * What the judge and a reference's process say to each other, over a channel.
 *
 * The judge sends a request and then, for each argument in turn, its literal elements and its
 * indices, where it has them. The process sends a complaint, which is a message; or an empty frame
 * and then the values and the allowed errors of each argument of which some are wanted.
 */
#ifndef JUDGE_CHECK_WIRE_H
#define JUDGE_CHECK_WIRE_H

#include "common/problem/fill.h"
#include "judge/check/distortion.h"

#define REFERENCE_ARGUMENT_LIMIT 16

struct reference_argument {
    char name[40];
    double scalar;
    struct fill fill; /* its type and count hold for every buffer */
    uint64_t wanted;
    uint32_t is_readable, has_literal, has_indices;
};

struct reference_request {
    struct fill_key key;
    struct distortion distortion;
    struct reference_argument arguments[REFERENCE_ARGUMENT_LIMIT];
};

enum reference_reply {
    REFERENCE_ANSWERS,
    REFERENCE_COMPLAINT
};

#endif
