#include "server/export/zip.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <zlib.h>

enum {
    FILE_HEADER = 0x04034b50,
    DIRECTORY_HEADER = 0x02014b50,
    DIRECTORY_END = 0x06054b50,
    VERSION_WITH_DEFLATE = 20,
    MADE_ON_UNIX = 3 << 8,
    NAMES_ARE_UTF8 = 1 << 11,
    ORDINARY_FILE_MODE = 0100644,
    NAME_PART_LIMIT = 120, /* bytes */
    /* A zip holds the deflate stream without zlib's header and checksum. */
    ZLIB_HEADER_BYTES = 2,
    ZLIB_TRAILER_BYTES = 4,
};

static void put(struct buffer *out, uint64_t value, size_t width) {
    for (size_t i = 0; i < width; i++)
        buffer_append(out, &(unsigned char){(unsigned char)(value >> 8 * i)}, 1);
}

static uint32_t dos_time(int64_t epoch_ms) {
    struct tm at = {0};
    gmtime_r(&(time_t){epoch_ms / 1000}, &at);
    return (uint32_t)(at.tm_year - 80) << 25 | (uint32_t)(at.tm_mon + 1) << 21 |
           (uint32_t)at.tm_mday << 16 | (uint32_t)at.tm_hour << 11 | (uint32_t)at.tm_min << 5 |
           (uint32_t)at.tm_sec / 2;
}

static void list_in_directory(struct zip *zip, const struct buffer *facts, const char *name) {
    put(&zip->directory, DIRECTORY_HEADER, 4);
    put(&zip->directory, MADE_ON_UNIX | VERSION_WITH_DEFLATE, 2);
    buffer_append(&zip->directory, facts->data, facts->length);
    put(&zip->directory, 0, 6); /* comment length, disk, internal attributes */
    put(&zip->directory, (uint64_t)ORDINARY_FILE_MODE << 16, 4);
    put(&zip->directory, zip->bytes.length, 4);
    buffer_puts(&zip->directory, name);
    zip->file_count++;
}

void zip_add(struct zip *zip, const char *name, const char *contents, size_t length,
             int64_t epoch_ms) {
    uLongf size = compressBound(length);
    Bytef *packed = malloc(size);
    zip->failed |= !packed || compress(packed, &size, (const Bytef *)contents, length) != Z_OK ||
                   zip->file_count == ZIP_FILE_LIMIT || zip->bytes.length + size > ZIP_SIZE_LIMIT;
    if (!zip->failed) {
        size -= ZLIB_HEADER_BYTES + ZLIB_TRAILER_BYTES;
        struct buffer facts = {0};
        put(&facts, VERSION_WITH_DEFLATE, 2);
        put(&facts, NAMES_ARE_UTF8, 2);
        put(&facts, Z_DEFLATED, 2);
        put(&facts, dos_time(epoch_ms), 4);
        put(&facts, crc32_z(0, (const Bytef *)contents, length), 4);
        put(&facts, size, 4);
        put(&facts, length, 4);
        put(&facts, strlen(name), 2);
        put(&facts, 0, 2); /* no extra field */
        list_in_directory(zip, &facts, name);
        put(&zip->bytes, FILE_HEADER, 4);
        buffer_append(&zip->bytes, facts.data, facts.length);
        buffer_puts(&zip->bytes, name);
        buffer_append(&zip->bytes, packed + ZLIB_HEADER_BYTES, size);
        zip->failed = facts.failed;
        buffer_free(&facts);
    }
    free(packed);
}

bool zip_finish(struct zip *zip) {
    size_t directory_offset = zip->bytes.length;
    buffer_append(&zip->bytes, buffer_text(&zip->directory), zip->directory.length);
    put(&zip->bytes, DIRECTORY_END, 4);
    put(&zip->bytes, 0, 4); /* one disk */
    put(&zip->bytes, zip->file_count, 2);
    put(&zip->bytes, zip->file_count, 2);
    put(&zip->bytes, zip->directory.length, 4);
    put(&zip->bytes, directory_offset, 4);
    put(&zip->bytes, 0, 2); /* no comment */
    bool ok = !zip->failed && !zip->bytes.failed && !zip->directory.failed;
    buffer_free(&zip->directory);
    return ok;
}

void zip_append_safe_name(struct buffer *path, const char *text) {
    for (size_t i = 0; text[i] && (i < NAME_PART_LIMIT || (text[i] & 0xc0) == 0x80); i++) {
        unsigned char byte = (unsigned char)text[i];
        buffer_append(path, byte >= 0x80 || isalnum(byte) ? &text[i] : "_", 1);
    }
}
