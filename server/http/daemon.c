/* The event threads' side of a request: reading it within its limits, and writing the answer. */
#include "server/http/daemon.h"

#include <inttypes.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "common/clock.h"
#include "common/text.h"
#include "messages/http.h"
#include "server/http/address.h"
#include "server/http/exchange.h"
#include "server/http/head.h"
#include "server/http/links.h"
#include "server/settings.h"

/* A client that is still sending may miss an early answer, so this much is read and dropped. */
#define DRAIN_LIMIT (64 * MIB)
#define SLOWEST_BYTES_PER_SECOND (16 * KIB)
#define SURPLUS_CONNECTIONS 256
#define STREAM_BLOCK_BYTES 4096
#define FLUSH_WAIT_NS (2 * NS_PER_SECOND)

static struct MHD_Daemon *server;
static const struct application *application;
static _Atomic uint64_t next_request_id;
static _Atomic int64_t open_exchanges;

/* Small and large bodies have separate budgets, so that uploads cannot crowd out the rest. */
static _Atomic size_t body_bytes_held[2], answer_bytes_held;

static _Atomic size_t *budget_of(const struct exchange *exchange) {
    return &body_bytes_held[exchange->body_limit > BODY_LIMIT_USUAL];
}

static struct link *link_of(struct MHD_Connection *connection) {
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}

static void on_connection(void *unused, struct MHD_Connection *connection, void **link,
                          enum MHD_ConnectionNotificationCode code) {
    (void)unused;
    if (code == MHD_CONNECTION_NOTIFY_CLOSED) {
        link_close(*link);
        return;
    }
    struct in6_addr peer = address_of_socket(
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr);
    *link = link_open(
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd, peer);
}

/* The only callback that sees the target before libmicrohttpd has decoded it. */
static void *on_request_line(void *unused, const char *target, struct MHD_Connection *connection) {
    (void)unused;
    struct link *link = link_of(connection);
    struct exchange *exchange = exchange_new(connection, link->socket);
    struct request *request = &exchange->request;
    request->target = target ? arena_copy(&request->lasting, target, strlen(target)) : "";
    request->arrived_ns = clock_now_ns();
    snprintf(request->id, sizeof request->id, "%016" PRIx64, (uint64_t)next_request_id++);
    if (!link->is_surplus)
        link_allow(link, settings.header_seconds);
    open_exchanges++;
    return exchange;
}

static void on_completion(void *unused, struct MHD_Connection *connection, void **context,
                          enum MHD_RequestTerminationCode code) {
    (void)unused;
    (void)code;
    struct exchange *exchange = *context;
    if (!exchange)
        return;
    *context = NULL;
    link_allow(link_of(connection), settings.idle_seconds + settings.header_seconds);
    *budget_of(exchange) -= exchange->body_reserved;
    answer_bytes_held -= exchange->answer_reserved;
    exchange->is_closed = true;
    exchange_release(exchange);
    open_exchanges--;
}

static void release_body(void *blob) {
    blob_release(blob);
}

static size_t length_of(const struct reply *reply) {
    struct stat file;
    if (reply->has_file && fstat(reply->file, &file) == 0)
        return (size_t)file.st_size;
    return reply->body ? reply->body->length : 0;
}

static struct MHD_Response *blob_response(struct blob *body) {
    struct MHD_Response *response = MHD_create_response_from_buffer_with_free_callback_cls(
        body ? body->length : 0, body ? body->bytes : NULL, release_body, body);
    if (response && body)
        blob_retain(body);
    return response;
}

static struct MHD_Response *plain_response(struct reply *reply) {
    struct MHD_Response *response =
        reply->has_file ? MHD_create_response_from_fd64(length_of(reply), reply->file)
                        : blob_response(reply->body);
    if (!response)
        return NULL;
    reply->has_file = false; /* the response closes it */
    if (reply->content_type)
        MHD_add_response_header(response, "Content-Type", reply->content_type);
    for (const struct field *header = reply->headers; header; header = header->next)
        MHD_add_response_header(response, header->name, header->value);
    return response;
}

static struct MHD_Response *stream_response(struct exchange *exchange) {
    struct MHD_Response *response = MHD_create_response_from_callback(
        MHD_SIZE_UNKNOWN, STREAM_BLOCK_BYTES, exchange_read_output, exchange, NULL);
    if (response) {
        MHD_add_response_header(response, "Content-Type", "text/event-stream");
        MHD_add_response_header(response, "X-Accel-Buffering", "no");
    }
    return response;
}

static void refuse_for_now(struct request *request, int status, struct message detail) {
    reply_error(request, status, status == 429 ? "rate_limited" : "unavailable", detail);
    reply_header(request, "Retry-After", "2");
}

/* Readers that take their time must not be able to fill the memory with large answers. */
static void limit_answer(struct exchange *exchange) {
    struct request *request = &exchange->request;
    size_t length = length_of(&request->reply);
    link_allow(link_of(exchange->connection),
               settings.body_seconds + (int64_t)(length / SLOWEST_BYTES_PER_SECOND));
    if (length <= BODY_LIMIT_USUAL || !request_only_reads(request))
        return;
    size_t held = answer_bytes_held += length;
    exchange->answer_reserved = length;
    if (held > length && held > BODY_LIMIT_TOGETHER)
        refuse_for_now(request, 429, MSG(too_many_downloads));
}

static enum MHD_Result send_answer(struct exchange *exchange) {
    struct request *request = &exchange->request;
    pthread_mutex_lock(&exchange->lock);
    bool is_stream = exchange->is_stream; /* then a lane may already be writing the next reply */
    pthread_mutex_unlock(&exchange->lock);
    if (!is_stream)
        limit_answer(exchange);
    int status = is_stream ? 200 : request->reply.status;
    struct MHD_Response *response =
        is_stream ? stream_response(exchange) : plain_response(&request->reply);
    if (!response)
        return MHD_NO;
    if (!MHD_get_response_header(response, "Cache-Control"))
        MHD_add_response_header(response, "Cache-Control", "no-store");
    MHD_add_response_header(response, "X-Content-Type-Options", "nosniff");
    MHD_add_response_header(response, "X-Request-Id", request->id);
    if (exchanges_are_stopping())
        MHD_add_response_header(response, "Connection", "close");
    application->report(request, status, !is_stream && request->reply.is_quiet);
    enum MHD_Result result = MHD_queue_response(exchange->connection, (unsigned)status, response);
    MHD_destroy_response(response);
    return result;
}

static void refuse_body(struct exchange *exchange) {
    int64_t kib = (int64_t)(exchange->body_limit / KIB);
    reply_error(
        &exchange->request, 413, "too_large",
        exchange->body_limit == BODY_LIMIT_SOURCE
            ? MSG(body_with_source_too_large, .kib = kib, .source_kib = SOURCE_LIMIT_BYTES / KIB)
            : MSG(body_too_large, .kib = kib));
}

/* Answers, and returns false, for a request that must not be read any further. */
static bool read_head(struct exchange *exchange, const struct link *link) {
    struct request *request = &exchange->request;
    struct MHD_Connection *connection = exchange->connection;
    bool is_large =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_REQUEST_HEADER_SIZE)->header_size >
        HEADER_LIMIT;
    if (!is_large)
        head_copy(connection, request);
    address_identify(request, link->peer);
    const char *length = request_header(request, "Content-Length");
    if (link->is_surplus)
        refuse_for_now(request, 429, MSG(too_many_connections));
    else if (is_large)
        reply_error(request, 431, "too_large", MSG(headers_too_large, .kib = HEADER_LIMIT / KIB));
    else if (length && (request_header(request, "Transfer-Encoding") || strchr(length, ',')))
        reply_error(request, 400, "invalid_request", MSG(body_length_twice));
    return !request->reply.status;
}

/* Returns whether to read on. An answer that is set here waits for the end of the body. */
static bool begin(struct exchange *exchange, const char *method) {
    struct request *request = &exchange->request;
    struct link *link = link_of(exchange->connection);
    request->method = arena_copy(&request->lasting, method, strlen(method));
    link_allow(link, settings.body_seconds);
    if (!read_head(exchange, link))
        return false;
    application->route(request);
    bool has_own_limit = request->route && request->route->body_limit;
    exchange->body_limit = has_own_limit ? request->route->body_limit : BODY_LIMIT_USUAL;
    const char *length = request_header(request, "Content-Length");
    size_t declared = length ? strtoull(length, NULL, 10) : 0;
    if (declared > exchange->body_limit)
        refuse_body(exchange);
    return !request->reply.status ||
           (declared <= DRAIN_LIMIT && !request_header(request, "Expect"));
}

static void take_body(struct exchange *exchange, const char *bytes, size_t length) {
    struct request *request = &exchange->request;
    exchange->body_received += length;
    if (request->reply.status)
        return;
    buffer_append(&request->raw_body, bytes, length);
    exchange->body_reserved += length;
    size_t held = *budget_of(exchange) += length;
    if (exchange->body_received > exchange->body_limit)
        refuse_body(exchange);
    else if (held > BODY_LIMIT_TOGETHER || request->raw_body.failed)
        refuse_for_now(request, 429, MSG(too_many_uploads));
}

static enum MHD_Result dispatch(struct exchange *exchange) {
    struct request *request = &exchange->request;
    if (request->reply.status)
        return send_answer(exchange);
    enum lane lane = lane_of(request);
    if (lane == LANE_NONE) {
        application->run(request);
    } else if (!lane_has_room(lane)) {
        refuse_for_now(request, 429, MSG(too_many_requests_waiting));
    } else if (!exchange_detach(exchange)) {
        refuse_for_now(request, 503, MSG(server_is_stopping));
    } else {
        exchange->was_handed_over = true;
        link_allow(link_of(exchange->connection), 0);
        lane_push(lane, exchange);
        return MHD_YES;
    }
    return send_answer(exchange);
}

/* Called for the head, for each part of the body, at its end, and again after a lane's answer. */
static enum MHD_Result on_request(void *unused, struct MHD_Connection *connection, const char *path,
                                  const char *method, const char *version, const char *bytes,
                                  size_t *length, void **context) {
    (void)unused, (void)connection, (void)path, (void)version;
    struct exchange *exchange = *context;
    if (!exchange->has_begun) {
        exchange->has_begun = true;
        return begin(exchange, method) ? MHD_YES : send_answer(exchange);
    }
    if (*length == 0)
        return exchange->was_handed_over ? send_answer(exchange) : dispatch(exchange);
    take_body(exchange, bytes, *length);
    *length = 0;
    return exchange->body_received <= DRAIN_LIMIT ? MHD_YES : MHD_NO;
}

bool daemon_start(const struct application *served, int listener, struct error *error) {
    application = served;
    next_request_id = (uint64_t)randombytes_random() << 32;
    if (!lanes_start(served) || !parking_start())
        return fail(error, MSG(cannot_start_lanes));
    struct MHD_OptionItem options[] = {
        {MHD_OPTION_LISTEN_SOCKET, listener, NULL},
        {MHD_OPTION_CONNECTION_LIMIT, settings.connections + SURPLUS_CONNECTIONS, NULL},
        {MHD_OPTION_CONNECTION_TIMEOUT, settings.idle_seconds, NULL},
        {MHD_OPTION_CONNECTION_MEMORY_LIMIT, 2 * HEADER_LIMIT, NULL},
        {settings.event_threads > 1 ? MHD_OPTION_THREAD_POOL_SIZE : MHD_OPTION_END,
         settings.event_threads, NULL},
        {MHD_OPTION_END, 0, NULL}};
    server =
        MHD_start_daemon(MHD_USE_EPOLL_INTERNAL_THREAD | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL,
                         on_request, NULL, MHD_OPTION_ARRAY, options, MHD_OPTION_URI_LOG_CALLBACK,
                         on_request_line, NULL, MHD_OPTION_NOTIFY_COMPLETED, on_completion, NULL,
                         MHD_OPTION_NOTIFY_CONNECTION, on_connection, NULL, MHD_OPTION_END);
    return server || fail(error, MSG(cannot_start_http));
}

void daemon_stop(void) {
    exchanges_stop();
    /* libmicrohttpd aborts if it is stopped while any connection is suspended. */
    while (exchanges_detached() > 0)
        clock_sleep_ms(5);
    for (int64_t end = clock_now_ns() + FLUSH_WAIT_NS; open_exchanges > 0 && clock_now_ns() < end;)
        clock_sleep_ms(5);
    parking_stop();
    lanes_stop();
    MHD_stop_daemon(server);
}
