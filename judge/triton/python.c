#include "judge/triton/python.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/file.h"
#include "common/json.h"
#include "messages/sandbox.h"
#include "messages/triton.h"

#define SETTING "WAVEJUDGE_TRITON_PYTHON"
#define SUPPORTED_VERSION "3.6."
#define PROBE_OUTPUT_LIMIT 65536

static bool run_probe(const char *python, struct buffer *output, struct error *error) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return fail_errno(error, MSG(cannot_make_pipe));
    struct path script = path_in_lib("triton-host/probe.py");
    const char *arguments[] = {python, "-I", script.text, NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    pid_t child;
    errno = posix_spawnp(&child, python, &actions, NULL, (char *const *)arguments, environ);
    bool started = errno == 0 || fail_errno(error, MSG(cannot_run, .program = python));
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    bool ok = started && file_read_fd(ends[0], python, PROBE_OUTPUT_LIMIT, output, error);
    close(ends[0]);
    while (started && waitpid(child, NULL, 0) < 0 && errno == EINTR)
        continue;
    return ok;
}

static bool read_answer(const char *python, const json_t *answer, struct triton_python *out,
                        struct error *error) {
    const char *version = json_get_text(answer, "version", NULL);
    if (!answer)
        return fail(error, MSG(not_python, .program = python));
    if (!version)
        return fail(error, MSG(python_lacks_triton, .program = python));
    if (strncmp(version, SUPPORTED_VERSION, strlen(SUPPORTED_VERSION)) != 0)
        return fail(error, MSG(python_has_other_triton, .program = python, .version = version));
    out->program = path_format("%s", json_get_text(answer, "program", ""));
    out->prefix = path_format("%s", json_get_text(answer, "prefix", ""));
    out->packages = path_format("%s", json_get_text(answer, "packages", ""));
    snprintf(out->version, sizeof out->version, "%s", version);
    return true;
}

static bool probe(struct triton_python *out, struct error *error) {
    struct path own = path_in_lib("triton/bin/python3");
    const char *python = getenv(SETTING);
    if (!python || !*python) {
        python = own.text;
        if (access(python, X_OK) != 0)
            return fail(error, MSG(triton_not_installed));
    }
    struct buffer output = {0};
    bool ok = run_probe(python, &output, error);
    json_t *answer = ok ? json_parse(buffer_text(&output), output.length, NULL) : NULL;
    ok = ok && read_answer(python, answer, out, error);
    json_decref(answer);
    buffer_free(&output);
    return ok;
}

const struct triton_python *triton_find_python(struct error *error) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static struct triton_python python;
    static bool known;
    struct error cause;
    pthread_mutex_lock(&lock);
    bool found = known = known || probe(&python, &cause);
    pthread_mutex_unlock(&lock);
    if (!found)
        error_set(error, MSG(triton_unavailable, .cause = cause.reason,
                             .script = path_in_lib("scripts/triton.sh").text,
                             .folder = path_in_lib("triton").text));
    return found ? &python : NULL;
}
