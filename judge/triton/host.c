#include "judge/triton/host.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/file.h"
#include "common/json.h"
#include "judge/record/rejection.h"
#include "judge/sandbox/sandbox.h"
#include "judge/triton/python.h"

#define MEMORY_MIB 4096
#define REPLY_LIMIT_BYTES (128 * MIB)

/* Over all calls. The CPU limits end loops; this is for code that waits, or that compiles a great
   deal for every shape. */
#define WALL_SECONDS 600
#define NS_PER_MS INT64_C(1000000)

enum {
    FD_CHANNEL = 3,
    FD_REPLY
};

struct triton_host {
    struct sandbox *sandbox;
    int channel, reply;
    int64_t spent_ms;
};

static struct sandbox *start_sandbox(const struct triton_python *python, const char *source,
                                     int channel, int reply, struct error *error) {
    struct path runtime = path_in_lib("triton-host");
    struct path package = path_format("%s/triton", python->packages.text);
    /* Of the other packages, such as a virtual environment's PyTorch, nothing is needed. The
       sandbox shows the system's own Python already. */
    const struct sandbox_mount mounts[] = {
        {runtime.text, "/host"}, {package.text, NULL}, {python->prefix.text, NULL}};
    bool is_system = !strcmp(python->prefix.text, "/usr") || !strcmp(python->prefix.text, "/");
    struct path modules = path_format("PYTHONPATH=%s", python->packages.text);
    struct path programs = path_format("PATH=%s/bin:/usr/bin:/bin", python->prefix.text);
    const char *environment[] = {modules.text,
                                 programs.text,
                                 "PYTHONUTF8=1",
                                 "PYTHONHASHSEED=0",
                                 "MALLOC_ARENA_MAX=2",
                                 "TRITON_BACKENDS_IN_TREE=1",
                                 "TRITON_CACHE_DIR=/tmp/compiled",
                                 "TRITON_STORE_BINARY_ONLY=1",
                                 NULL};
    const struct sandbox_file files[] = {{"/submission/solution.py", source, strlen(source)}};
    const struct sandbox_descriptor descriptors[] = {{channel, FD_CHANNEL}, {reply, FD_REPLY}};
    struct sandbox_request request = {
        .profile = SANDBOX_TOOL,
        .arguments = (const char *[]){python->program.text, "-S", "-B", "/host/main.py", NULL},
        .environment = environment,
        .mounts = mounts,
        .mount_count = COUNT_OF(mounts) - is_system,
        .files = files,
        .file_count = COUNT_OF(files),
        .descriptors = descriptors,
        .descriptor_count = COUNT_OF(descriptors),
        .limits = {.memory_bytes = MEMORY_MIB * MIB}};
    return sandbox_start(&request, error);
}

struct triton_host *triton_host_start(const char *source, struct error *error) {
    const struct triton_python *python = triton_find_python(error);
    if (!python)
        return NULL;
    int ends[2];
    struct triton_host *host = calloc(1, sizeof *host);
    if (!host || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        error_set_errno(error, "cannot start Triton");
        free(host);
        return NULL;
    }
    host->channel = ends[0];
    host->reply = sandbox_memory_file(NULL, 0, error);
    if (host->reply >= 0)
        host->sandbox = start_sandbox(python, source, ends[1], host->reply, error);
    close(ends[1]);
    if (host->sandbox)
        return host;
    triton_host_stop(host);
    return NULL;
}

void triton_host_stop(struct triton_host *host) {
    if (!host)
        return;
    sandbox_finish(host->sandbox, NULL);
    file_close(host->channel);
    file_close(host->reply);
    free(host);
}

static bool send_request(const struct triton_host *host, const json_t *request) {
    struct buffer line = {0};
    json_append(&line, request);
    buffer_puts(&line, "\n");
    bool sent = !line.failed && ftruncate(host->reply, 0) == 0 &&
                lseek(host->reply, 0, SEEK_SET) == 0 &&
                send(host->channel, line.data, line.length, MSG_NOSIGNAL) == (ssize_t)line.length;
    buffer_free(&line);
    return sent;
}

static bool await_status(struct triton_host *host, int *status, struct outcome *outcome) {
    int64_t start_ns = clock_now_ns(), left_ms = WALL_SECONDS * INT64_C(1000) - host->spent_ms;
    struct pollfd channel = {.fd = host->channel, .events = POLLIN};
    int ready = 0;
    while (left_ms > 0 && (ready = poll(&channel, 1, (int)left_ms)) < 0 && errno == EINTR)
        continue;
    host->spent_ms += (clock_now_ns() - start_ns) / NS_PER_MS;
    if (ready != 0)
        return file_read_all(host->channel, status, sizeof *status) ||
               rejection_for_lost_host(&host->sandbox, outcome);
    sandbox_kill(host->sandbox);
    return reject(outcome, VERDICT_TIME_LIMIT,
                  "Running solve and compiling its kernels took more than %d s in all.",
                  WALL_SECONDS);
}

static bool reject_silent_end(int status, struct outcome *outcome) {
    if (WIFSIGNALED(status) && (WTERMSIG(status) == SIGXCPU || WTERMSIG(status) == SIGKILL))
        return reject(outcome, VERDICT_TIME_LIMIT,
                      "One call of solve, with the compiling of its kernels, took more than %d s. "
                      "Very large blocks and long unrolled loops compile slowly.",
                      TRITON_CALL_SECONDS);
    struct sandbox_result end = {.end = WIFSIGNALED(status) ? SANDBOX_SIGNALED : SANDBOX_EXITED,
                                 .code =
                                     WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status)};
    return reject(outcome, VERDICT_RUNTIME_ERROR,
                  "Python or Triton's compiler %s before solve returned.",
                  sandbox_describe(&end).message);
}

json_t *triton_host_ask(struct triton_host *host, const json_t *request, struct outcome *outcome) {
    int status = 0;
    bool ended = send_request(host, request) ? await_status(host, &status, outcome)
                                             : rejection_for_lost_host(&host->sandbox, outcome);
    if (!ended)
        return NULL;
    struct buffer text = {0};
    struct error error;
    json_t *reply = NULL;
    if (sandbox_read_memory_file(host->reply, REPLY_LIMIT_BYTES, &text, &error))
        reply = json_parse(buffer_text(&text), text.length, &error);
    if (!reply && (status != 0 || text.length == 0))
        reject_silent_end(status, outcome);
    else if (!reply)
        rejection_for_forgery(error.message, outcome);
    buffer_free(&text);
    return reply;
}
