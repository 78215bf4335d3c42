/* Bytes that are dear to make, kept until a topic that they depend on changes. Bounded. */
#ifndef SERVER_HTTP_CACHE_H
#define SERVER_HTTP_CACHE_H

#include "server/http/blob.h"
#include "server/topics.h"

/* A reference that the caller releases, or NULL. Keys that start with "/" are whole answers. */
struct blob *cache_find(const char *key);

/* `watch` started before the data was read: pass the request's. The caller keeps its reference. */
void cache_store(const char *key, struct blob *blob, const struct watch *watch,
                 int64_t lifetime_ms);

#endif
