#include "server/export/zip.h"

#include <archive.h>
#include <archive_entry.h>
#include <ctype.h>
#include <fcntl.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "server/arena.h"

#define NAME_PART_LIMIT 120 /* bytes */

struct zip {
    struct archive *archive;
    int descriptor;
    bool failed;
    locale_t utf8, previous; /* libarchive takes the encoding of names from the locale */
};

struct zip *zip_start(void) {
    struct zip *zip = allocate(sizeof *zip);
    zip->utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    zip->previous = uselocale(zip->utf8);
    zip->descriptor = open(P_tmpdir, O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
    zip->archive = archive_write_new();
    zip->failed = !zip->utf8 || zip->descriptor < 0 ||
                  archive_write_set_format_zip(zip->archive) != ARCHIVE_OK ||
                  archive_write_open_fd(zip->archive, zip->descriptor) != ARCHIVE_OK;
    return zip;
}

bool zip_is_too_large(const struct zip *zip) {
    return archive_filter_bytes(zip->archive, -1) > ZIP_SIZE_LIMIT;
}

bool zip_add(struct zip *zip, const char *name, const char *contents, size_t length,
             int64_t epoch_ms) {
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_pathname(entry, name);
    archive_entry_set_mode(entry, AE_IFREG | 0644);
    archive_entry_set_size(entry, (la_int64_t)length);
    archive_entry_set_mtime(entry, epoch_ms / 1000, 0);
    zip->failed = zip->failed || archive_write_header(zip->archive, entry) != ARCHIVE_OK ||
                  archive_write_data(zip->archive, contents, length) < 0 || zip_is_too_large(zip);
    archive_entry_free(entry);
    return !zip->failed;
}

int zip_finish(struct zip *zip) {
    bool is_whole = archive_write_close(zip->archive) == ARCHIVE_OK && !zip->failed;
    int descriptor = is_whole ? zip->descriptor : -1;
    archive_write_free(zip->archive);
    if (!is_whole && zip->descriptor >= 0)
        close(zip->descriptor);
    uselocale(zip->previous);
    if (zip->utf8)
        freelocale(zip->utf8);
    free(zip);
    return descriptor;
}

void zip_append_safe_name(struct buffer *path, const char *text) {
    for (size_t i = 0; text[i] && (i < NAME_PART_LIMIT || (text[i] & 0xc0) == 0x80); i++) {
        unsigned char byte = (unsigned char)text[i];
        buffer_append(path, byte >= 0x80 || isalnum(byte) ? &text[i] : "_", 1);
    }
}
