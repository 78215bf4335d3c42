#include "server/http/blob.h"

#include <stdlib.h>
#include <string.h>

#include "server/arena.h"

struct blob *blob_of_bytes(const void *bytes, size_t length) {
    struct blob *blob = allocate(sizeof *blob + length + 1);
    blob->references = 1;
    blob->length = length;
    if (length)
        memcpy(blob->bytes, bytes, length);
    return blob;
}

struct blob *blob_of_json(const json_t *value) {
    struct buffer text = {0};
    json_append(&text, value);
    struct blob *blob = blob_of_bytes(text.data, text.length);
    buffer_free(&text);
    return blob;
}

struct blob *blob_retain(struct blob *blob) {
    blob->references++;
    return blob;
}

void blob_release(struct blob *blob) {
    if (blob && --blob->references == 0)
        free(blob);
}
