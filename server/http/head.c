#include "server/http/head.h"

#include <string.h>
#include <strings.h>

struct copying {
    struct MHD_Connection *connection;
    struct request *request;
    const char *name; /* of the header whose values are being joined */
    size_t count;
    struct buffer joined;
};

static enum MHD_Result join_value(void *context, enum MHD_ValueKind kind, const char *name,
                                  const char *value) {
    (void)kind;
    struct copying *copying = context;
    if (strcasecmp(name, copying->name) != 0)
        return MHD_YES;
    if (copying->count++ > 0)
        buffer_puts(&copying->joined, strcasecmp(name, "Cookie") == 0 ? "; " : ", ");
    buffer_puts(&copying->joined, value ? value : "");
    return MHD_YES;
}

static const char *keep(struct request *request, const char *text) {
    return arena_copy(&request->lasting, text, strlen(text));
}

/* Repeats are joined, as HTTP defines it, and all at once, so that each byte is kept only once. */
static enum MHD_Result copy_header(void *context, enum MHD_ValueKind kind, const char *name,
                                   const char *value) {
    (void)value;
    struct copying *copying = context;
    struct request *request = copying->request;
    if (request_header(request, name))
        return MHD_YES;
    copying->name = name;
    copying->count = 0;
    buffer_truncate(&copying->joined, 0);
    MHD_get_connection_values(copying->connection, kind, join_value, copying);
    fields_add(&request->lasting, &request->headers, keep(request, name),
               keep(request, buffer_text(&copying->joined)));
    return MHD_YES;
}

static enum MHD_Result copy_query_field(void *context, enum MHD_ValueKind kind, const char *name,
                                        const char *value) {
    (void)kind;
    struct request *request = context;
    fields_add(&request->lasting, &request->query_fields, keep(request, name ? name : ""),
               keep(request, value ? value : ""));
    return MHD_YES;
}

void head_copy(struct MHD_Connection *connection, struct request *request) {
    struct copying copying = {.connection = connection, .request = request};
    MHD_get_connection_values(connection, MHD_HEADER_KIND, copy_header, &copying);
    buffer_free(&copying.joined);
    MHD_get_connection_values(connection, MHD_GET_ARGUMENT_KIND, copy_query_field, request);
}
