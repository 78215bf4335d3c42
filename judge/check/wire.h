/*
 * What the judge and a reference's process say to each other, over one socket.
 *
 * The judge sends a request and then, for each argument in turn, its literal elements and its
 * indices, where it has them. The process sends a reply and then, unless that holds a complaint,
 * the values and the allowed errors of each argument in turn.
 */
#ifndef JUDGE_CHECK_WIRE_H
#define JUDGE_CHECK_WIRE_H

#include "common/problem/fill.h"
#include "judge/check/distortion.h"

#define REFERENCE_SOCKET 3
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

struct reference_reply {
    char complaint[256];
};

#endif
