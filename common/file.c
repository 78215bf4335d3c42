#include "common/file.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/units.h"
#include "messages/files.h"

bool file_read_fd(int fd, const char *name, size_t limit, struct buffer *out, struct error *error) {
    char chunk[32768];
    for (size_t total = 0;;) {
        ssize_t got = read(fd, chunk, sizeof chunk);
        if (got < 0 && errno == EINTR)
            continue;
        if (got < 0)
            return fail_errno(error, MSG(cannot_read, .path = name));
        total += (size_t)got;
        if (total > limit)
            return fail(error, MSG(file_too_large, .path = name, .kib = limit / KIB));
        buffer_append(out, chunk, (size_t)got);
        if (out->failed)
            return fail(error, MSG(out_of_memory_reading, .path = name));
        if (got == 0)
            return true;
    }
}

bool file_read(const char *path, size_t limit, struct buffer *out, struct error *error) {
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return fail_errno(error, MSG(cannot_open, .path = path));
    bool ok = file_read_fd(fd, path, limit, out, error);
    close(fd);
    return ok;
}

bool file_write(const char *path, const void *bytes, size_t length, mode_t mode,
                struct error *error) {
    char draft[PATH_MAX];
    if (snprintf(draft, sizeof draft, "%s.XXXXXX", path) >= (int)sizeof draft)
        return fail(error, MSG(path_too_long, .path = path));
    int fd = mkostemp(draft, O_CLOEXEC);
    if (fd < 0)
        return fail_errno(error, MSG(cannot_write, .path = path));
    bool ok = fchmod(fd, mode) == 0 && file_write_all(fd, bytes, length);
    ok = close(fd) == 0 && ok && rename(draft, path) == 0;
    if (!ok) {
        error_set_errno(error, MSG(cannot_write, .path = path));
        unlink(draft);
    }
    return ok;
}

bool file_write_all(int fd, const void *bytes, size_t length) {
    for (size_t done = 0; done < length;) {
        ssize_t sent = write(fd, (const char *)bytes + done, length - done);
        if (sent < 0 && errno != EINTR)
            return false;
        done += sent > 0 ? (size_t)sent : 0;
    }
    return true;
}

bool file_read_all(int fd, void *bytes, size_t length) {
    for (size_t done = 0; done < length;) {
        ssize_t got = read(fd, (char *)bytes + done, length - done);
        if (got == 0)
            errno = EPIPE;
        if (got <= 0 && errno != EINTR)
            return false;
        done += got > 0 ? (size_t)got : 0;
    }
    return true;
}

void file_close(int fd) {
    if (fd >= 0)
        close(fd);
}

bool file_make_folders(const char *path, mode_t mode, struct error *error) {
    char partial[PATH_MAX];
    if (!path[0] || snprintf(partial, sizeof partial, "%s/", path) >= (int)sizeof partial)
        return fail(error, MSG(bad_folder_name, .path = path));
    for (char *slash = strchr(partial + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(partial, mode) != 0 && errno != EEXIST)
            return fail_errno(error, MSG(cannot_make_folder, .path = partial));
        *slash = '/';
    }
    return true;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    remove(path);
    return 0;
}

void file_remove_tree(const char *path) {
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}
