#include "server/http/files.h"

#include <inttypes.h>
#include <string.h>

#include "common/file.h"
#include "common/paths.h"
#include "messages/http.h"
#include "server/http/target.h"
#include "server/settings.h"

#define FILE_LIMIT (32 * MIB)

static const char policy[] =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'none'";

/* Only files of these kinds are served. */
static const struct {
    const char *extension, *type;
} kinds[] = {{".html", "text/html; charset=utf-8"},
             {".js", "text/javascript; charset=utf-8"},
             {".css", "text/css; charset=utf-8"},
             {".txt", "text/plain; charset=utf-8"},
             {".json", "application/json"},
             {".map", "application/json"},
             {".svg", "image/svg+xml"},
             {".png", "image/png"},
             {".ico", "image/x-icon"},
             {".woff2", "font/woff2"}};

static const char *type_of(const char *path) {
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < COUNT_OF(kinds); i++)
        if (strcmp(extension, kinds[i].extension) == 0)
            return kinds[i].type;
    return NULL;
}

/* NULL for a path that could leave the folder, or that names a hidden file. */
static const char *relative_path(struct arena *arena, const struct segments *segments) {
    const char *path = "";
    for (size_t i = 0; i < segments->count; i++) {
        if (*segments->text[i] == '.' || strchr(segments->text[i], '/'))
            return NULL;
        path = arena_printf(arena, "%s/%s", path, segments->text[i]);
    }
    return path;
}

static bool read_web_file(const char *path, const char *suffix, struct buffer *out) {
    struct path whole = path_format("%s%s%s", path_in_share("web").text, path, suffix);
    buffer_free(out);
    return file_read(whole.text, FILE_LIMIT, out, NULL);
}

static bool send_file(struct request *request, const char *path, bool never_changes) {
    const char *type = path ? type_of(path) : NULL;
    const char *encodings = request_header(request, "Accept-Encoding");
    struct buffer file = {0};
    bool zipped =
        type && encodings && strstr(encodings, "gzip") && read_web_file(path, ".gz", &file);
    bool found = zipped || (type && read_web_file(path, "", &file));
    if (found) {
        const char *known = request_header(request, "If-None-Match");
        const char *tag =
            arena_printf(&request->arena, "\"%016" PRIx64 "\"", text_hash(file.data, file.length));
        reply_bytes(request, known && strstr(known, tag) ? 304 : 200, type, file.data, file.length);
        reply_header(request, "ETag", "%s", tag);
        reply_header(request, "Cache-Control", "%s",
                     never_changes ? "public, max-age=31536000, immutable" : "no-cache");
        reply_header(request, "Vary", "Accept-Encoding");
        reply_header(request, "Content-Security-Policy", "%s", policy);
        reply_header(request, "Referrer-Policy", "same-origin");
        if (zipped)
            reply_header(request, "Content-Encoding", "gzip");
        request->reply.is_quiet = true;
    }
    buffer_free(&file);
    return found;
}

static void serve(struct request *request) {
    struct segments segments;
    target_read_path(&request->arena, request->target, &segments);
    const char *path = relative_path(&request->arena, &segments);
    bool is_asset = segments.count > 0 && strcmp(segments.text[0], "assets") == 0;
    bool names_file = !path || is_asset || (segments.count == 1 && type_of(path));
    if (!send_file(request, path, is_asset))
        require_found(request, !names_file && send_file(request, "/index.html", false),
                      MSG(no_such_page));
}

const struct route files_route = {"GET", "/", ACCESS_OPEN, serve, .summary = "The browser app"};
