/* Bytes that never change, shared by reference between the cache and any number of connections. */
#ifndef SERVER_HTTP_BLOB_H
#define SERVER_HTTP_BLOB_H

#include <jansson.h>
#include <stdatomic.h>
#include <stdint.h>

struct blob {
    atomic_int references;
    size_t length;
    char bytes[]; /* followed by a NUL */
};

struct blob *blob_of_bytes(const void *bytes, size_t length);
struct blob *blob_of_json(const json_t *value);
struct blob *blob_retain(struct blob *blob);

/* Accepts NULL. */
void blob_release(struct blob *blob);

#endif
