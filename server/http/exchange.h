/*
 * A request on its way between threads. Private to server/http.
 *
 * An event thread (daemon.c) reads it, suspends its connection and hands it to a lane (lanes.c),
 * whose thread runs the handler. Then it is either answered, which resumes the connection, or
 * parked (parking.c) until it is due to run again. One of these holds it at a time.
 */
#ifndef SERVER_HTTP_EXCHANGE_H
#define SERVER_HTTP_EXCHANGE_H

#include <microhttpd.h>
#include <pthread.h>

#include "server/http/daemon.h"

struct exchange {
    struct request request;
    atomic_int references; /* the connection's, and one while a lane or the parking has it */

    /* The event thread's. */
    bool has_begun, was_handed_over;
    size_t body_limit, body_received, body_reserved, answer_reserved;

    /* The holder's. */
    int64_t due_ns, ping_ns, probe_ns;
    struct exchange *next;

    /* Shared, under `lock`. The connection may be used only while it is suspended. */
    pthread_mutex_t lock;
    struct MHD_Connection *connection;
    int socket;
    bool is_suspended, is_stream, has_ended;
    struct piece *output;
    size_t output_sent; /* of the first piece */
    atomic_bool is_closed;
};

struct exchange *exchange_new(struct MHD_Connection *connection, int socket);
void exchange_release(struct exchange *exchange);

/* Suspends the connection and takes the holder's reference. False once the server is stopping. */
bool exchange_detach(struct exchange *exchange);

/* Sends the request's answer or ends its stream, and gives up the holder's reference. */
void exchange_finish(struct exchange *exchange);

/* Takes over `pieces`, newest first, and makes the answer a stream if it is not one yet. */
void exchange_write(struct exchange *exchange, struct piece *pieces);
bool exchange_has_output(struct exchange *exchange);

/* libmicrohttpd's reader of a stream. It suspends the connection when there is nothing to send. */
ssize_t exchange_read_output(void *exchange, uint64_t position, char *out, size_t capacity);

/* libmicrohttpd does not watch a suspended connection, so this looks at its socket. */
bool exchange_peer_has_gone(struct exchange *exchange);

/* Refuses further detaching. exchanges_detached then falls to 0. */
void exchanges_stop(void);
bool exchanges_are_stopping(void);
int64_t exchanges_detached(void);

bool lanes_start(const struct application *application);
enum lane lane_of(const struct request *request);
bool lane_has_room(enum lane lane);
void lane_push(enum lane lane, struct exchange *exchange);
void lanes_stop(void);

bool parking_start(void);
void parking_add(struct exchange *exchange);
void parking_stop(void);

#endif
