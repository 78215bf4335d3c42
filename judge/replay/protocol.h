/*
 * How the supervisor and a runner talk, over a socket: a request, then its reply, each a header
 * and a body. The supervisor trusts no reply, and gives every one a deadline.
 */
#ifndef JUDGE_REPLAY_PROTOCOL_H
#define JUDGE_REPLAY_PROTOCOL_H

#include <stdint.h>

#include "common/buffer.h"

#define RUNNER_DESCRIPTOR 3
#define MESSAGE_LIMIT_BYTES ((size_t)128 << 20)

/* The request's body -> the body of a good reply. */
enum request_kind {
    REQUEST_DESCRIBE, /* struct describe_request -> struct judge_device */
    REQUEST_OPEN,     /* the harness kernels */
    REQUEST_LOAD,     /* a code object */
    REQUEST_STAGE,    /* a scene */
    REQUEST_ARM,      /* struct run_request */
    REQUEST_FIRE,     /* -> struct run_times */
    REQUEST_INSPECT,  /* struct fill_key */
    REQUEST_READ,     /* struct read_request, then any indices -> elements */
    REQUEST_REPORT,   /* -> JSON */
    REQUEST_WARM,     /* int64_t nanoseconds -> double */
    REQUEST_PROBE,
    REQUEST_PEAKS, /* -> struct device_peaks */
    REQUEST_KIND_COUNT
};

struct describe_request {
    int32_t kind, ordinal;
};

struct read_request {
    uint64_t argument, count;
};

enum transfer {
    TRANSFER_DONE,
    TRANSFER_LATE,
    TRANSFER_BROKEN
};

/* A request's tag is its kind. A reply's is a verdict, and a rejection's body is the message.
   Deadlines are times on clock_now_ns. */
enum transfer message_send(int socket, uint32_t tag, const void *body, size_t size,
                           int64_t deadline_ns);
enum transfer message_receive(int socket, uint32_t *tag, struct buffer *body, int64_t deadline_ns);

#endif
