/* Writes a zip archive to a temporary file, so that its size costs no memory. */
#ifndef SERVER_EXPORT_ZIP_H
#define SERVER_EXPORT_ZIP_H

#include <stdint.h>

#include "common/buffer.h"

#define ZIP_SIZE_LIMIT (INT64_C(1) << 30)

struct zip;

/* Until zip_finish, this thread's locale is UTF-8. */
struct zip *zip_start(void);

/* `name` is UTF-8, and is used as it is. False once the archive is too large, or cannot be written.
 */
bool zip_add(struct zip *zip, const char *name, const char *contents, size_t length,
             int64_t epoch_ms);

bool zip_is_too_large(const struct zip *zip);

/* Frees `zip`. Returns a descriptor of the whole archive, which has no name on disk, or -1. */
int zip_finish(struct zip *zip);

/* Appends someone's text as one part of a path that is safe to unpack on any system. */
void zip_append_safe_name(struct buffer *path, const char *text);

#endif
