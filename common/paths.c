#include "common/paths.h"

#include <pwd.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/file.h"
#include "messages/files.h"

struct path path_format(const char *format, ...) {
    struct path path;
    va_list arguments;
    va_start(arguments, format);
    if (vsnprintf(path.text, sizeof path.text, format, arguments) >= (int)sizeof path.text)
        path.text[0] = '\0';
    va_end(arguments);
    return path;
}

struct path path_of_program(void) {
    struct path path;
    ssize_t length = readlink("/proc/self/exe", path.text, sizeof path.text - 1);
    path.text[length > 0 ? length : 0] = '\0';
    return path;
}

static const char *variable(const char *name) {
    const char *value = getenv(name);
    return value && value[0] ? value : NULL;
}

static struct path prefix(void) {
    const char *chosen = variable("WAVEJUDGE_PREFIX");
    if (chosen)
        return path_format("%s", chosen);
    struct path path = path_of_program();
    for (int level = 0; level < 2; level++) {
        char *slash = strrchr(path.text, '/');
        if (slash)
            *slash = '\0';
    }
    return path;
}

struct path path_in_share(const char *name) {
    return path_format("%s/share/wavejudge/%s", prefix().text, name);
}

struct path path_in_lib(const char *name) {
    return path_format("%s/lib/wavejudge/%s", prefix().text, name);
}

bool path_cache_folder(const char *name, struct path *out, struct error *error) {
    const char *chosen = variable("WAVEJUDGE_CACHE"), *caches = variable("XDG_CACHE_HOME");
    const char *home = variable("HOME");
    struct passwd entry, *account = NULL;
    char strings[1024];
    if (!home && getpwuid_r(getuid(), &entry, strings, sizeof strings, &account) == 0 && account)
        home = account->pw_dir;
    if (chosen)
        *out = path_format("%s/%s", chosen, name);
    else if (caches)
        *out = path_format("%s/wavejudge/%s", caches, name);
    else if (home)
        *out = path_format("%s/.cache/wavejudge/%s", home, name);
    else
        return fail(error, MSG(no_cache_folder));
    if (!file_make_folders(out->text, 0700, error))
        return fail(error, MSG(cache_not_writable, .cause = error->reason));
    struct path relative = *out;
    return realpath(relative.text, out->text) ||
           fail_errno(error, MSG(cannot_use, .path = relative.text));
}
