#include "judge/compile/toolchain.h"

#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "common/file.h"
#include "common/hash.h"
#include "judge/compile/source.h"
#include "messages/compile.h"

#define TEXT_LIMIT ((size_t)1 << 20)
#define COMPILE_WALL_MS 300000
#define UNUSED_SECONDS_LIMIT (14 * 24 * 3600)

/* The scripts write the code object and the host library here. */
enum {
    FD_DEVICE = 3,
    FD_HOST
};

/* Under the toolchain's include/. */
static const char *const library_folders[] = {"cub",      "thrust",      "hipcub", "rocprim",
                                              "cccl/cub", "cccl/thrust", "rocwmma"};

static struct path setting(const struct buffer *text, const char *name) {
    const char *value = strstr(buffer_text(text), path_format("%s=", name).text);
    value = value ? value + strlen(name) + 1 : "";
    return path_format("%.*s", (int)strcspn(value, "\n"), value);
}

static bool find_clang(struct toolchain *out, struct error *error) {
    struct buffer text = {0};
    file_read(path_in_lib("toolchain/toolchain.conf").text, TEXT_LIMIT, &text, NULL);
    struct path root = setting(&text, "root"), bitcode = setting(&text, "bitcode");
    out->script = "/judge/hip.sh";
    out->compiler = setting(&text, "clang");
    snprintf(out->hip_version, sizeof out->hip_version, "%.30s", setting(&text, "hip").text);
    buffer_free(&text);

    /* An unpacked toolchain appears at one path, wherever the judge is, so the cache is shared. */
    bool unpacked = root.text[0] != '/';
    struct path outside =
        unpacked ? path_in_lib(path_format("toolchain/%s", root.text).text) : root;
    if (access(out->compiler.text, X_OK) != 0 || !realpath(outside.text, out->root.text) ||
        strncmp(bitcode.text, root.text, strlen(root.text)) != 0)
        return fail(error, MSG(no_amd_toolchain, .folder = path_in_lib("toolchain").text));
    out->root_inside = unpacked ? path_format("/toolchain") : out->root;
    out->bitcode = path_format("%s%s", out->root_inside.text, bitcode.text + strlen(root.text));
    return true;
}

static bool find_nvcc(struct toolchain *out, struct error *error) {
    const char *home = getenv("CUDA_PATH") ? getenv("CUDA_PATH") : getenv("CUDA_HOME");
    struct buffer folders = {0};
    buffer_printf(&folders, "%s/bin:%s:/usr/local/cuda/bin", home ? home : "/usr/local/cuda",
                  getenv("PATH") ? getenv("PATH") : "");
    bool found = false;
    for (char *rest = folders.data; rest && !found;)
        found = realpath(path_format("%s/nvcc", strsep(&rest, ":")).text, out->compiler.text);
    buffer_free(&folders);
    if (!found)
        return fail(error, MSG(no_nvcc));
    out->script = "/judge/cuda.sh";
    out->root = out->compiler;
    for (int level = 0; level < 2 && strrchr(out->root.text, '/'); level++)
        *strrchr(out->root.text, '/') = '\0';
    out->root_inside = out->root;
    return true;
}

/* Runs the toolchain's script. `request` brings the files and descriptors. */
static bool run_script(const struct toolchain *toolchain, const char *command,
                       const struct path *prepared, bool hides_libraries,
                       struct sandbox_request request, struct sandbox_result *result,
                       struct error *error) {
    struct path runtime = path_in_lib("compile"), empty = path_format("%s/empty", prepared->text);
    struct path hidden[COUNT_OF(library_folders)];
    struct sandbox_mount mounts[3 + COUNT_OF(library_folders)] = {{runtime.text, "/judge"},
                                                                  {prepared->text, "/prepared"}};
    size_t count = 2;
    if (strcmp(toolchain->root.text, "/usr") != 0)
        mounts[count++] = (struct sandbox_mount){toolchain->root.text, toolchain->root_inside.text};
    for (size_t i = 0; hides_libraries && i < COUNT_OF(library_folders); i++) {
        struct path real,
            folder = path_format("%s/include/%s", toolchain->root.text, library_folders[i]);
        size_t root_length = strlen(toolchain->root.text);
        if (!realpath(folder.text, real.text) ||
            strncmp(real.text, toolchain->root.text, root_length) != 0)
            continue;
        hidden[i] = path_format("%s%s", toolchain->root_inside.text, real.text + root_length);
        mounts[count++] = (struct sandbox_mount){empty.text, hidden[i].text};
    }
    request.profile = SANDBOX_TOOL;
    request.arguments = (const char *[]){"/bin/bash",
                                         toolchain->script,
                                         command,
                                         toolchain->architecture,
                                         toolchain->compiler.text,
                                         toolchain->root_inside.text,
                                         toolchain->bitcode.text,
                                         toolchain->hip_version,
                                         NULL};
    request.mounts = mounts;
    request.mount_count = count;
    request.limits = (struct sandbox_limits){.wall_ms = COMPILE_WALL_MS,
                                             .cpu_seconds = COMPILE_CPU_SECONDS,
                                             .memory_bytes = COMPILE_MEMORY_MIB * MIB,
                                             .file_bytes = COMPILE_FILE_MIB * MIB};
    return sandbox_run(&request, result, error);
}

static void append_stamp(const char *path, struct buffer *inputs) {
    struct stat status = {0};
    stat(path, &status);
    buffer_printf(inputs, "%lld %lld\n", (long long)status.st_size, (long long)status.st_mtime);
}

/* An upgrade of the system's headers changes the time of their folder. */
static bool hash_inputs(const struct toolchain *toolchain, char out[HASH_HEX_SIZE],
                        struct error *error) {
    struct buffer inputs = {0};
    buffer_printf(&inputs, "%s %s %s %s\n", toolchain->architecture, toolchain->compiler.text,
                  toolchain->bitcode.text, toolchain->hip_version);
    append_stamp(toolchain->compiler.text, &inputs);
    append_stamp(path_format("%s/include/hip/hip_version.h", toolchain->root.text).text, &inputs);
    append_stamp("/usr/include", &inputs);
    append_stamp("/usr/include/c++", &inputs);
    append_stamp("/usr/bin/gcc", &inputs);
    bool ok = file_read(path_in_lib("compile/checksums").text, TEXT_LIMIT, &inputs, error);
    hash_sha256_hex(inputs.data, inputs.length, out);
    buffer_free(&inputs);
    return ok;
}

static void remove_unused(const struct path *cache) {
    glob_t found = {0};
    glob(path_format("%s/*/", cache->text).text, 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        struct stat status;
        if (stat(found.gl_pathv[i], &status) == 0 &&
            time(NULL) - status.st_mtime > UNUSED_SECONDS_LIMIT)
            file_remove_tree(found.gl_pathv[i]);
    }
    globfree(&found);
}

/* The folder gets its name only when it is whole. */
static bool prepare(const struct toolchain *toolchain, struct error *error) {
    struct path draft = path_format("%s.draft", toolchain->prepared.text);
    struct sandbox_request request = {.output_folder = draft.text};
    struct sandbox_result result;
    file_remove_tree(draft.text);
    if (!file_make_folders(path_format("%s/empty", draft.text).text, 0755, error) ||
        !run_script(toolchain, "prepare", &draft, false, request, &result, error))
        return false;
    bool ok = sandbox_succeeded(&result) ||
              fail(error, MSG(toolchain_cannot_build, .compiler = toolchain->compiler.text,
                              .architecture = toolchain->architecture,
                              .end_phrase = sandbox_describe(&result),
                              .log = buffer_text(&result.output)));
    buffer_free(&result.output);
    return ok && (rename(draft.text, toolchain->prepared.text) == 0 ||
                  fail_errno(error, MSG(cannot_rename, .path = draft.text)));
}

/* Also notes that the folder is in use. */
static bool is_prepared(const struct toolchain *toolchain) {
    utimensat(AT_FDCWD, toolchain->prepared.text, NULL, 0);
    return access(toolchain->prepared.text, F_OK) == 0;
}

bool toolchain_open(const struct target *target, struct toolchain *out, struct error *error) {
    *out = (struct toolchain){0};
    snprintf(out->architecture, sizeof out->architecture, "%.31s", target->architecture);
    char key[HASH_HEX_SIZE];
    struct path cache;
    if (!(target->kind == DEVICE_CUDA ? find_nvcc(out, error) : find_clang(out, error)) ||
        !hash_inputs(out, key, error) || !path_cache_folder("toolchains", &cache, error))
        return false;
    out->prepared = path_format("%s/%.32s", cache.text, key);
    if (is_prepared(out))
        return true;

    int lock = open(cache.text, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    bool ok = (lock >= 0 && flock(lock, LOCK_EX) == 0) ||
              fail_errno(error, MSG(cannot_lock, .path = cache.text));
    if (ok && !is_prepared(out)) {
        remove_unused(&cache);
        ok = prepare(out, error);
    }
    file_close(lock);
    return ok;
}

bool toolchain_version(const struct toolchain *toolchain, struct buffer *out, struct error *error) {
    return file_read(path_format("%s/version", toolchain->prepared.text).text, TEXT_LIMIT, out,
                     error);
}

bool toolchain_compile(const struct toolchain *toolchain, const struct compile_job *job,
                       struct compile_result *out, struct error *error) {
    *out = (struct compile_result){0};
    int device = sandbox_memory_file(NULL, 0, error), host = sandbox_memory_file(NULL, 0, error);
    const struct sandbox_descriptor descriptors[] = {{device, FD_DEVICE}, {host, FD_HOST}};
    const struct sandbox_file files[] = {
        {"/tmp/" SOURCE_FILE_NAME, job->source, strlen(job->source)},
        {"/tmp/prologue.h", job->prologue, strlen(job->prologue)}};
    struct sandbox_request request = {.files = files,
                                      .file_count = COUNT_OF(files),
                                      .descriptors = descriptors,
                                      .descriptor_count = COUNT_OF(descriptors)};
    bool ok = device >= 0 && host >= 0 &&
              run_script(toolchain, job->device_only ? "device" : "both", &toolchain->prepared,
                         job->hides_libraries, request, &out->run, error) &&
              sandbox_read_memory_file(device, COMPILE_FILE_MIB * MIB, &out->device, error) &&
              sandbox_read_memory_file(host, COMPILE_FILE_MIB * MIB, &out->host, error);
    file_close(device);
    file_close(host);
    return ok;
}

void compile_result_free(struct compile_result *result) {
    buffer_free(&result->run.output);
    buffer_free(&result->device);
    buffer_free(&result->host);
}
