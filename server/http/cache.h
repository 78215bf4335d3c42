/* Bytes that are dear to make, kept until a topic that they depend on changes. Bounded. */
#ifndef SERVER_HTTP_CACHE_H
#define SERVER_HTTP_CACHE_H

#include "server/http/blob.h"
#include "server/topics.h"

/* A reference that the caller releases, or NULL. Keys that start with "/" are whole answers. */
struct blob *cache_find(const char *key);

/*
 * The same, or else bytes that were read after `asked_ns`, whatever has changed since. Pass the
 * request's arrival: all who wait in LANE_REPORT then share one rebuild, and none gets an answer
 * older than its question. Not for streams, which arrived long ago.
 */
struct blob *cache_find_since(const char *key, int64_t asked_ns);

/* `watch` started before the data was read: pass the request's. The caller keeps its reference. */
void cache_store(const char *key, struct blob *blob, const struct watch *watch,
                 int64_t lifetime_ms);

#endif
