#include "judge/rocm/installs.h"

#include <libgen.h>
#include <stdlib.h>
#include <string.h>

#include "common/file.h"
#include "common/units.h"

#define WHEEL_PREFIX "_rocm_sdk_"
#define WHEELS "lib/python3*/site-packages/" WHEEL_PREFIX

/* A place with a variable lies under its value. Of two wheels "devel" sorts first, and has more. */
static const struct {
    const char *variable, *pattern;
} places[] = {
    {"ROCM_PATH", "core . core-[0-9]*"},
    {"VIRTUAL_ENV", WHEELS "{devel,core}"},
    {"CONDA_PREFIX", WHEELS "{devel,core} ."},
    {NULL, "opt/rocm/core opt/rocm opt/rocm/core-[0-9]* opt/rocm-[0-9]*"},
    {"HOME", ".local/" WHEELS "{devel,core}"},
    {NULL, "usr/local usr"},
};

static struct path escaped(const char *folder) {
    struct path out = {""};
    for (size_t length = 0; *folder && length + 2 < sizeof out.text; folder++) {
        if (strchr("\\*?[]{},", *folder))
            out.text[length++] = '\\';
        out.text[length++] = *folder;
    }
    return out;
}

static int newest_first(const void *left, const void *right) {
    return strverscmp(*(char *const *)right, *(char *const *)left);
}

void paths_add_matches(glob_t *paths, struct path folder, const char *patterns) {
    for (const char *rest = patterns; *rest;) {
        size_t before = paths->gl_pathc, length = strcspn(rest, " ");
        glob(path_format("%s/%.*s", escaped(folder.text).text, (int)length, rest).text,
             GLOB_BRACE | GLOB_NOSORT | (before ? GLOB_APPEND : 0), NULL, paths);
        if (paths->gl_pathc > before)
            qsort((void *)(paths->gl_pathv + before), paths->gl_pathc - before,
                  sizeof *paths->gl_pathv, newest_first);
        rest += length + (rest[length] == ' ');
    }
}

static bool is_listed(const glob_t *paths, const char *path) {
    for (size_t i = 0; i < paths->gl_pathc; i++)
        if (strcmp(paths->gl_pathv[i], path) == 0)
            return true;
    return false;
}

void rocm_find_roots(glob_t *out) {
    glob_t found = {0};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        const char *folder = places[i].variable ? getenv(places[i].variable) : "";
        if (folder && (folder[0] || !places[i].variable))
            paths_add_matches(&found, path_format("%s", folder), places[i].pattern);
    }
    /* Where /opt/rocm holds only links to one release, that release is the root. */
    for (size_t i = 0; i < found.gl_pathc; i++) {
        struct path root;
        if (realpath(path_format("%s/lib/..", found.gl_pathv[i]).text, root.text) &&
            !is_listed(out, root.text))
            glob(escaped(root.text).text, out->gl_pathc ? GLOB_APPEND : 0, NULL, out);
    }
    globfree(&found);
}

static int defined_number(const struct buffer *header, const char *name) {
    const char *place = strstr(buffer_text(header), name);
    return place ? (int)strtol(place + strlen(name), NULL, 10) : 0;
}

int rocm_header_version(const char *root) {
    struct buffer header = {0};
    file_read(path_format("%s/include/hip/hip_version.h", root).text, MIB, &header, NULL);
    int version = 100 * defined_number(&header, "#define HIP_VERSION_MAJOR") +
                  defined_number(&header, "#define HIP_VERSION_MINOR");
    buffer_free(&header);
    return version;
}

bool rocm_find_runtime(struct path *library, struct path *root) {
    glob_t roots = {0}, found = {0};
    rocm_find_roots(&roots);
    for (size_t i = 0; i < roots.gl_pathc && !found.gl_pathc; i++) {
        *root = path_format("%s", roots.gl_pathv[i]);
        int version = rocm_header_version(root->text);
        if (!version || version >= ROCM_LEAST_VERSION)
            paths_add_matches(&found, *root,
                              "{lib,lib64,lib/x86_64-linux-gnu}/libamdhip64.so.[6-9]");
    }
    bool exists = found.gl_pathc > 0;
    if (exists)
        *library = path_format("%s", found.gl_pathv[0]);
    globfree(&found);
    globfree(&roots);
    return exists;
}

void rocm_add_parts(glob_t *paths, const char *root) {
    struct path folder = path_format("%s", root);
    if (strcmp(root, "/usr") == 0)
        return; /* every sandbox has those parts of it */
    /* One wheel's files are links into another's. */
    if (strstr(root, "/site-packages/" WHEEL_PREFIX))
        paths_add_matches(paths, path_format("%s", dirname(folder.text)), WHEEL_PREFIX "*");
    else
        paths_add_matches(paths, folder,
                          "{amdgcn,bin,include,lib,lib64,libexec,llvm,share/libdrm,x86_64-*}");
}
