/* Whole files and whole transfers. */
#ifndef COMMON_FILE_H
#define COMMON_FILE_H

#include <sys/types.h>

#include "common/buffer.h"
#include "common/error.h"

/* Appends the file, or all that is left to read, to `out`. More than `limit` bytes is an error. */
bool file_read(const char *path, size_t limit, struct buffer *out, struct error *error);
bool file_read_fd(int fd, const char *name, size_t limit, struct buffer *out, struct error *error);

/* Replaces the file in one step, so that a reader never sees half of it. */
bool file_write(const char *path, const void *bytes, size_t length, mode_t mode,
                struct error *error);

/* Transfer exactly `length` bytes. On false, errno says why; it is EPIPE for an early end. */
bool file_write_all(int fd, const void *bytes, size_t length);
bool file_read_all(int fd, void *bytes, size_t length);

/* Closes `fd` unless it is negative. */
void file_close(int fd);

/* Makes the folder and its parents. */
bool file_make_folders(const char *path, mode_t mode, struct error *error);

/* Removes a folder and all that is in it, following no link. */
void file_remove_tree(const char *path);

#endif
