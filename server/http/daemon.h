/* The HTTP server. Its event threads never block: handlers run on the threads of their lanes. */
#ifndef SERVER_HTTP_DAEMON_H
#define SERVER_HTTP_DAEMON_H

#include "server/http/route.h"

struct application {
    /* On an event thread, once the headers are in: sets the request's route, or answers. */
    void (*route)(struct request *request);
    /* Runs the route's handler once. */
    void (*run)(struct request *request);
    /* Hears of each answer as it is sent. It may read only what lives in `lasting`. */
    void (*report)(const struct request *request, int status, bool is_quiet);
};

/* Takes over `listener`. */
bool daemon_start(const struct application *application, int listener, struct error *error);

/* Refuses new requests, finishes those in hand, ends streams and long polls, and stops. */
void daemon_stop(void);

int64_t daemon_stream_count(void);

#endif
