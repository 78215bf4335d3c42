/* Writes a zip archive in memory. A zeroed one is empty and ready. */
#ifndef SERVER_EXPORT_ZIP_H
#define SERVER_EXPORT_ZIP_H

#include <stdint.h>

#include "common/buffer.h"

#define ZIP_FILE_LIMIT 65535
#define ZIP_SIZE_LIMIT ((size_t)128 * 1024 * 1024)

struct zip {
    struct buffer bytes, directory;
    size_t file_count;
    bool failed; /* past a limit, or out of memory */
};

/* `name` is UTF-8, and is used as it is. */
void zip_add(struct zip *zip, const char *name, const char *contents, size_t length,
             int64_t epoch_ms);

/* Completes `bytes`, which the caller frees whether or not this succeeds. */
bool zip_finish(struct zip *zip);

/* Appends someone's text as one part of a path that is safe to unpack on any system. */
void zip_append_safe_name(struct buffer *path, const char *text);

#endif
