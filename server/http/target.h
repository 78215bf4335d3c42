/*
 * Reads a request's target. It is split before it is decoded, so an encoded slash never separates
 * segments, and what decodes to a NUL or to broken UTF-8 is refused.
 */
#ifndef SERVER_HTTP_TARGET_H
#define SERVER_HTTP_TARGET_H

#include "server/http/request.h"

#define SEGMENT_LIMIT 16

struct segments {
    size_t count;
    const char *text[SEGMENT_LIMIT];
};

/* Empty segments are left out. */
bool target_read_path(struct arena *arena, const char *target, struct segments *out);

/* Whether the query's fields, which libmicrohttpd has parsed, are whole and are UTF-8. */
bool target_has_sound_query(const struct request *request);

/* A whole number of at most 18 digits, with an optional minus. */
bool target_read_integer(const char *text, int64_t *out);

#endif
