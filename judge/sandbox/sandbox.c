/* The keeper thread of each sandbox, and the calls that talk to it. */
#include "judge/sandbox/sandbox.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/file.h"
#include "judge/sandbox/limits.h"
#include "judge/sandbox/spawn.h"
#include "messages/sandbox.h"

#define WATCH_INTERVAL_MS 50
/* A process that is stuck in a GPU driver cannot die, and must not hold the supervisor up. */
#define DYING_LIMIT_NS (10 * NS_PER_SECOND)

enum stage {
    STAGE_STARTING,
    STAGE_REFUSED,
    STAGE_RUNNING,
    STAGE_REAPING, /* its process id is about to be free for reuse */
    STAGE_ENDED,
};

struct sandbox {
    pthread_t keeper;
    const struct sandbox_request *request; /* while starting */
    struct error refusal;
    struct sandbox_limits limits;
    struct spawned spawned;
    struct buffer output, reports;

    pthread_mutex_t lock; /* for what follows */
    pthread_cond_t changed;
    enum stage stage;
    int64_t stopped_ns; /* when we killed it; else 0 */
    enum sandbox_end end;
    int code;
};

static void enter_stage(struct sandbox *sandbox, enum stage stage) {
    pthread_mutex_lock(&sandbox->lock);
    sandbox->stage = stage;
    pthread_cond_broadcast(&sandbox->changed);
    pthread_mutex_unlock(&sandbox->lock);
}

/* The group holds the first process of the namespace, whose death takes all the others. */
static void stop(struct sandbox *sandbox, enum sandbox_end reason) {
    pthread_mutex_lock(&sandbox->lock);
    if (sandbox->stage == STAGE_RUNNING && !sandbox->stopped_ns) {
        sandbox->stopped_ns = clock_now_ns();
        sandbox->end = reason;
        kill(-sandbox->spawned.process, SIGKILL);
    }
    pthread_mutex_unlock(&sandbox->lock);
}

static bool will_not_die(struct sandbox *sandbox) {
    pthread_mutex_lock(&sandbox->lock);
    bool stuck = sandbox->stopped_ns && clock_now_ns() - sandbox->stopped_ns > DYING_LIMIT_NS;
    pthread_mutex_unlock(&sandbox->lock);
    return stuck;
}

/* Reads what is ready, and stops watching at the end. Returns false past `limit`. */
static bool collect(struct pollfd *source, struct buffer *into, size_t limit) {
    if (!source->revents)
        return true;
    char chunk[16384];
    ssize_t got = read(source->fd, chunk, sizeof chunk);
    if (got <= 0) {
        source->fd = -1;
        return true;
    }
    size_t room = limit - into->length;
    buffer_append(into, chunk, (size_t)got < room ? (size_t)got : room);
    return (size_t)got <= room;
}

static void check_limits(struct sandbox *sandbox, int64_t elapsed_ms) {
    struct usage usage = limits_measure(sandbox->spawned.process);
    if (sandbox->limits.wall_ms && elapsed_ms > sandbox->limits.wall_ms)
        stop(sandbox, SANDBOX_OVER_TIME);
    if (usage.memory_bytes > sandbox->limits.memory_bytes)
        stop(sandbox, SANDBOX_OVER_MEMORY);
    if (usage.tasks > sandbox->limits.tasks)
        stop(sandbox, SANDBOX_OVER_TASKS);
}

static void watch(struct sandbox *sandbox) {
    struct pollfd sources[] = {{.fd = sandbox->spawned.output, .events = POLLIN},
                               {.fd = sandbox->spawned.status, .events = POLLIN}};
    int64_t started_ns = clock_now_ns(), checked_ms = 0;
    while ((sources[0].fd >= 0 || sources[1].fd >= 0) && !will_not_die(sandbox)) {
        if (poll(sources, COUNT_OF(sources), WATCH_INTERVAL_MS) > 0) {
            if (!collect(&sources[0], &sandbox->output, sandbox->limits.output_bytes))
                stop(sandbox, SANDBOX_OVER_OUTPUT);
            collect(&sources[1], &sandbox->reports, MIB);
        }
        int64_t elapsed_ms = (clock_now_ns() - started_ns) / NS_PER_MS;
        if (elapsed_ms - checked_ms >= WATCH_INTERVAL_MS) {
            checked_ms = elapsed_ms;
            check_limits(sandbox, elapsed_ms);
        }
    }
}

/* bubblewrap reports an exit code only for a program that started, with 128 added to a signal. */
static void read_end(struct sandbox *sandbox, bool group_ran_out) {
    static const char label[] = "\"exit-code\":";
    const char *report = strstr(buffer_text(&sandbox->reports), label);
    if (sandbox->stopped_ns && (sandbox->end != SANDBOX_KILLED || !report))
        return;
    int code = report ? (int)strtol(report + strlen(label), NULL, 10) : 0;
    bool signaled = code > 128 && code < 128 + NSIG;
    sandbox->code = signaled ? code - 128 : code;
    if (group_ran_out)
        sandbox->end = SANDBOX_OVER_MEMORY;
    else if (!report)
        sandbox->end = SANDBOX_BROKEN;
    else if (!signaled)
        sandbox->end = SANDBOX_EXITED;
    else if (sandbox->code == SIGXCPU)
        sandbox->end = SANDBOX_OVER_TIME;
    else if (sandbox->code == SIGXFSZ)
        sandbox->end = SANDBOX_OVER_OUTPUT;
    else if (!sandbox->stopped_ns || sandbox->code != SIGKILL)
        sandbox->end = SANDBOX_SIGNALED;
}

static void *keep(void *context) {
    struct sandbox *sandbox = context;
    if (!spawn_sandbox(sandbox->request, &sandbox->limits, &sandbox->spawned, &sandbox->refusal)) {
        enter_stage(sandbox, STAGE_REFUSED);
        return NULL;
    }
    enter_stage(sandbox, STAGE_RUNNING);
    watch(sandbox);
    enter_stage(sandbox, STAGE_REAPING);
    waitpid(sandbox->spawned.process, NULL, 0);
    close(sandbox->spawned.output);
    close(sandbox->spawned.status);
    read_end(sandbox, limits_release(sandbox->spawned.process));
    enter_stage(sandbox, STAGE_ENDED);
    return NULL;
}

/* With every signal blocked: the program's handlers belong to its other threads. */
static bool start_keeper(struct sandbox *sandbox, struct error *error) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int status = pthread_create(&sandbox->keeper, NULL, keep, sandbox);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    errno = status;
    return status == 0 || fail_errno(error, MSG(cannot_start_thread));
}

struct sandbox *sandbox_start(const struct sandbox_request *request, struct error *error) {
    limits_initialize();
    struct sandbox *sandbox = malloc(sizeof *sandbox);
    if (!sandbox) {
        error_set(error, MSG(out_of_memory));
        return NULL;
    }
    *sandbox = (struct sandbox){.request = request,
                                .limits = limits_with_defaults(request->limits),
                                .lock = PTHREAD_MUTEX_INITIALIZER};
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&sandbox->changed, &attributes);
    if (!start_keeper(sandbox, error)) {
        free(sandbox);
        return NULL;
    }
    pthread_mutex_lock(&sandbox->lock);
    while (sandbox->stage == STAGE_STARTING)
        pthread_cond_wait(&sandbox->changed, &sandbox->lock);
    bool refused = sandbox->stage == STAGE_REFUSED;
    pthread_mutex_unlock(&sandbox->lock);
    if (!refused)
        return sandbox;
    error_set(error, sandbox->refusal.reason);
    sandbox_finish(sandbox, NULL);
    return NULL;
}

bool sandbox_wait(struct sandbox *sandbox, int64_t deadline_ns) {
    struct timespec deadline = {deadline_ns / NS_PER_SECOND, deadline_ns % NS_PER_SECOND};
    pthread_mutex_lock(&sandbox->lock);
    for (int status = 0; status == 0 && sandbox->stage != STAGE_ENDED;)
        status = deadline_ns == INT64_MAX
                     ? pthread_cond_wait(&sandbox->changed, &sandbox->lock)
                     : pthread_cond_timedwait(&sandbox->changed, &sandbox->lock, &deadline);
    bool ended = sandbox->stage == STAGE_ENDED;
    pthread_mutex_unlock(&sandbox->lock);
    return ended;
}

void sandbox_kill(struct sandbox *sandbox) {
    stop(sandbox, SANDBOX_KILLED);
}

void sandbox_finish(struct sandbox *sandbox, struct sandbox_result *result) {
    if (!sandbox) {
        if (result)
            *result = (struct sandbox_result){.end = SANDBOX_BROKEN};
        return;
    }
    sandbox_kill(sandbox);
    pthread_join(sandbox->keeper, NULL);
    if (result)
        *result = (struct sandbox_result){sandbox->end, sandbox->code, sandbox->output};
    else
        buffer_free(&sandbox->output);
    buffer_free(&sandbox->reports);
    pthread_cond_destroy(&sandbox->changed);
    free(sandbox);
}

bool sandbox_run(const struct sandbox_request *request, struct sandbox_result *result,
                 struct error *error) {
    struct sandbox *sandbox = sandbox_start(request, error);
    if (sandbox)
        sandbox_wait(sandbox, INT64_MAX);
    sandbox_finish(sandbox, result);
    if (sandbox && result->end == SANDBOX_BROKEN) {
        error_set(error, MSG(program_ended, .program = request->arguments[0],
                             .end_phrase = sandbox_describe(result)));
        buffer_free(&result->output);
    }
    return result->end != SANDBOX_BROKEN;
}

int sandbox_memory_file(const void *bytes, size_t size, struct error *error) {
    int fd = memfd_create("sandbox", MFD_CLOEXEC);
    if (fd >= 0 && file_write_all(fd, bytes, size) && lseek(fd, 0, SEEK_SET) == 0)
        return fd;
    error_set_errno(error, MSG(cannot_make_memory_file));
    file_close(fd);
    return -1;
}

bool sandbox_read_memory_file(int fd, size_t limit, struct buffer *out, struct error *error) {
    if (lseek(fd, 0, SEEK_SET) != 0)
        return fail_errno(error, MSG(cannot_read_output));
    return file_read_fd(fd, "sandbox output", limit, out, error);
}
