#include "server/http/exchange.h"

#include <poll.h>
#include <stdlib.h>
#include <string.h>

static _Atomic int64_t detached, streams;
static atomic_bool stopping;

struct exchange *exchange_new(struct MHD_Connection *connection, int socket) {
    struct exchange *exchange = allocate(sizeof *exchange);
    exchange->references = 1;
    exchange->connection = connection;
    exchange->socket = socket;
    pthread_mutex_init(&exchange->lock, NULL);
    return exchange;
}

void exchange_release(struct exchange *exchange) {
    if (--exchange->references > 0)
        return;
    request_free(&exchange->request);
    pieces_free(exchange->output);
    pthread_mutex_destroy(&exchange->lock);
    free(exchange);
}

static void suspend(struct exchange *exchange) {
    exchange->is_suspended = true;
    MHD_suspend_connection(exchange->connection);
}

static void resume(struct exchange *exchange) {
    if (exchange->is_suspended)
        MHD_resume_connection(exchange->connection);
    exchange->is_suspended = false;
}

bool exchange_detach(struct exchange *exchange) {
    /* Counted first: whoever stops the server then either sees this one, or is seen by it. */
    detached++;
    if (stopping) {
        detached--;
        return false;
    }
    exchange->references++;
    pthread_mutex_lock(&exchange->lock);
    suspend(exchange);
    pthread_mutex_unlock(&exchange->lock);
    return true;
}

void exchange_finish(struct exchange *exchange) {
    pthread_mutex_lock(&exchange->lock);
    exchange->has_ended = true;
    streams -= exchange->is_stream;
    resume(exchange);
    pthread_mutex_unlock(&exchange->lock);
    exchange_release(exchange);
    detached--;
}

void exchange_write(struct exchange *exchange, struct piece *pieces) {
    pthread_mutex_lock(&exchange->lock);
    if (pieces || !exchange->is_stream)
        resume(exchange);
    streams += !exchange->is_stream;
    exchange->is_stream = true;
    struct piece **end = &exchange->output;
    while (*end)
        end = &(*end)->next;
    while (pieces) {
        struct piece *piece = pieces;
        pieces = piece->next;
        piece->next = *end;
        *end = piece;
    }
    pthread_mutex_unlock(&exchange->lock);
}

bool exchange_has_output(struct exchange *exchange) {
    pthread_mutex_lock(&exchange->lock);
    bool has_output = exchange->output;
    pthread_mutex_unlock(&exchange->lock);
    return has_output;
}

static size_t take_output(struct exchange *exchange, char *out, size_t capacity) {
    size_t taken = 0;
    while (exchange->output && taken < capacity) {
        struct piece *piece = exchange->output;
        size_t left = piece->blob->length - exchange->output_sent;
        size_t length = left < capacity - taken ? left : capacity - taken;
        memcpy(out + taken, piece->blob->bytes + exchange->output_sent, length);
        taken += length;
        exchange->output_sent += length;
        if (length == left) {
            exchange->output = piece->next;
            exchange->output_sent = 0;
            piece->next = NULL;
            pieces_free(piece);
        }
    }
    return taken;
}

ssize_t exchange_read_output(void *context, uint64_t position, char *out, size_t capacity) {
    (void)position;
    struct exchange *exchange = context;
    pthread_mutex_lock(&exchange->lock);
    ssize_t length = (ssize_t)take_output(exchange, out, capacity);
    if (length == 0 && exchange->has_ended)
        length = MHD_CONTENT_READER_END_OF_STREAM;
    else if (length == 0)
        suspend(exchange);
    pthread_mutex_unlock(&exchange->lock);
    return length;
}

bool exchange_peer_has_gone(struct exchange *exchange) {
    struct pollfd socket = {.fd = exchange->socket, .events = POLLRDHUP};
    pthread_mutex_lock(&exchange->lock);
    bool has_gone = exchange->is_suspended && poll(&socket, 1, 0) > 0;
    pthread_mutex_unlock(&exchange->lock);
    return has_gone;
}

void exchanges_stop(void) {
    stopping = true;
}

bool exchanges_are_stopping(void) {
    return stopping;
}

int64_t exchanges_detached(void) {
    return detached;
}

int64_t daemon_stream_count(void) {
    return streams;
}
