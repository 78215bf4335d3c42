#include "judge/sandbox/spawn.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/file.h"
#include "judge/sandbox/filter.h"
#include "judge/sandbox/limits.h"
#include "judge/sandbox/view.h"
#include "messages/sandbox.h"

/* What bubblewrap will have at each number, or -1. All are copies above that range, so that putting
   one in place never overwrites another. */
struct descriptor_table {
    int copies[VIEW_FD_END];
};

static bool lend(struct descriptor_table *table, int inside, int fd, struct error *error) {
    file_close(table->copies[inside]);
    table->copies[inside] = fcntl(fd, F_DUPFD_CLOEXEC, VIEW_FD_END);
    return table->copies[inside] >= 0 || fail_errno(error, MSG(cannot_pass_descriptor));
}

/* Takes over `fd`. When that is -1, `error` is already set. */
static bool give(struct descriptor_table *table, int inside, int fd, struct error *error) {
    bool ok = fd >= 0 && lend(table, inside, fd, error);
    file_close(fd);
    return ok;
}

/* Gives end number `given` of a new pipe, and keeps the other. */
static bool give_pipe(struct descriptor_table *table, int inside, int given, int *kept,
                      struct error *error) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return fail_errno(error, MSG(cannot_make_pipe));
    *kept = ends[1 - given];
    return give(table, inside, ends[given], error);
}

static bool give_requested(struct descriptor_table *table, const struct sandbox_request *request,
                           struct error *error) {
    if (request->file_count > SANDBOX_FILE_LIMIT)
        return fail(error, MSG(sandbox_file_limit, .limit = SANDBOX_FILE_LIMIT));
    for (size_t i = 0; i < request->file_count; i++) {
        int fd = sandbox_memory_file(request->files[i].bytes, request->files[i].size, error);
        if (!give(table, VIEW_FD_FIRST_FILE + (int)i, fd, error))
            return false;
    }
    for (size_t i = 0; i < request->descriptor_count; i++) {
        struct sandbox_descriptor descriptor = request->descriptors[i];
        if (descriptor.inside < 0 || descriptor.inside >= SANDBOX_DESCRIPTOR_LIMIT)
            return fail(error, MSG(sandbox_bad_descriptor, .descriptor = descriptor.inside));
        if (!lend(table, descriptor.inside, descriptor.outside, error))
            return false;
    }
    return true;
}

static int start_process(char *const *words, const struct descriptor_table *table, pid_t *out) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int status = 0;
    for (int inside = 0; status == 0 && inside < VIEW_FD_END; inside++)
        status = table->copies[inside] >= 0
                     ? posix_spawn_file_actions_adddup2(&actions, table->copies[inside], inside)
                     : posix_spawn_file_actions_addclose(&actions, inside);
    if (status == 0)
        status = posix_spawn_file_actions_addclosefrom_np(&actions, VIEW_FD_END);

    posix_spawnattr_t attributes;
    sigset_t signals;
    posix_spawnattr_init(&attributes);
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

    /* bubblewrap's first process shows its environment in /proc, so it gets no secret. */
    const char *libraries = getenv("LD_LIBRARY_PATH");
    struct buffer variable = {0};
    if (libraries)
        buffer_printf(&variable, "LD_LIBRARY_PATH=%s", libraries);
    char *environment[] = {variable.data, NULL};
    if (status == 0)
        status = posix_spawnp(out, words[0], &actions, &attributes, words, environment);
    buffer_free(&variable);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return status;
}

static bool start_bubblewrap(const char *const *arguments, const struct descriptor_table *table,
                             pid_t *out, struct error *error) {
    char options_fd[8];
    snprintf(options_fd, sizeof options_fd, "%d", VIEW_FD_OPTIONS);
    const char *const opening[] = {"bwrap", "--args", options_fd, "--"};
    size_t count = 0;
    while (arguments[count])
        count++;
    struct buffer words = {0};
    buffer_append(&words, opening, sizeof opening);
    buffer_append(&words, arguments, (count + 1) * sizeof *arguments);
    int status = words.failed ? ENOMEM : start_process((char *const *)words.data, table, out);
    buffer_free(&words);
    if (status == ENOENT)
        return fail(error, MSG(sandbox_not_installed));
    errno = status;
    return status == 0 || fail_errno(error, MSG(cannot_start_sandbox));
}

/* bubblewrap does nothing until it has read all of its options, so the limits come first. */
static bool release(pid_t process, int options_fd, const struct sandbox_request *request,
                    const struct sandbox_limits *limits, struct error *error) {
    struct buffer options = {0};
    view_options(request, limits, &options);
    bool ok = (!options.failed || fail(error, MSG(out_of_memory))) &&
              limits_apply(process, limits, !profile_is_runner(request->profile), error);
    /* The write fails only if bubblewrap has ended, and then its output says why. */
    if (ok)
        file_write_all(options_fd, options.data, options.length);
    buffer_free(&options);
    if (!ok) {
        kill(process, SIGKILL);
        waitpid(process, NULL, 0);
    }
    return ok;
}

bool spawn_sandbox(const struct sandbox_request *request, const struct sandbox_limits *limits,
                   struct spawned *out, struct error *error) {
    struct descriptor_table table;
    for (int inside = 0; inside < VIEW_FD_END; inside++)
        table.copies[inside] = -1;
    *out = (struct spawned){.output = -1, .status = -1};
    int options_fd = -1;
    bool ok = give(&table, STDIN_FILENO, sandbox_memory_file(NULL, 0, error), error) &&
              give_pipe(&table, STDOUT_FILENO, 1, &out->output, error) &&
              lend(&table, STDERR_FILENO, table.copies[STDOUT_FILENO], error) &&
              give_pipe(&table, VIEW_FD_STATUS, 1, &out->status, error) &&
              give_pipe(&table, VIEW_FD_OPTIONS, 0, &options_fd, error) &&
              give(&table, VIEW_FD_FILTER, filter_for_profile(request->profile, error), error) &&
              give_requested(&table, request, error) &&
              start_bubblewrap(request->arguments, &table, &out->process, error);
    for (int inside = 0; inside < VIEW_FD_END; inside++)
        file_close(table.copies[inside]);
    ok = ok && release(out->process, options_fd, request, limits, error);
    file_close(options_fd);
    if (!ok) {
        file_close(out->output);
        file_close(out->status);
    }
    return ok;
}
