#include "judge/sandbox/limits.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "common/file.h"
#include "common/paths.h"
#include "messages/sandbox.h"

#define SMALL_FILE_LIMIT ((size_t)1 << 20)
#define MEASURED_PROCESS_LIMIT 4096
#define OWN_TASKS 2 /* bubblewrap's: one outside the namespaces and one inside */

struct sandbox_limits limits_with_defaults(struct sandbox_limits limits) {
    limits.memory_bytes = limits.memory_bytes ? limits.memory_bytes : 1024 * MIB;
    limits.tasks = (limits.tasks ? limits.tasks : 256) + OWN_TASKS;
    limits.file_bytes = limits.file_bytes ? limits.file_bytes : 256 * MIB;
    limits.output_bytes = limits.output_bytes ? limits.output_bytes : MIB;
    return limits;
}

/* The number after `label` in `text`, or 0. */
static uint64_t number_after(const struct buffer *text, const char *label) {
    const char *found = strstr(buffer_text(text), label);
    return found ? strtoull(found + strlen(label), NULL, 10) : 0;
}

static bool write_control(const char *group, const char *name, const char *value) {
    int fd = open(path_format("%s/%s", group, name).text, O_WRONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    bool ok = file_write_all(fd, value, strlen(value));
    close(fd);
    return ok;
}

static bool write_control_number(const char *group, const char *name, uint64_t value) {
    char text[24];
    snprintf(text, sizeof text, "%llu", (unsigned long long)value);
    return write_control(group, name, text);
}

/* The cgroup under which each sandbox gets its own; empty when none is delegated. */
static struct path delegated;

/* systemd marks the cgroup of a unit that has Delegate=yes. A cgroup that hands controllers down
   may hold no process, so the supervisor first moves into a leaf. */
static void find_delegated_group(void) {
    struct buffer text = {0};
    file_read("/proc/self/cgroup", SMALL_FILE_LIMIT, &text, NULL);
    const char *own = buffer_text(&text);
    if (strncmp(own, "0::/", 4) == 0) {
        struct path group = path_format("/sys/fs/cgroup%.*s", (int)strcspn(own + 3, "\n"), own + 3);
        struct path leaf = path_format("%s/supervisor", group.text);
        if (getxattr(group.text, "user.delegate", NULL, 0) > 0 &&
            (mkdir(leaf.text, 0755) == 0 || errno == EEXIST) &&
            write_control_number(leaf.text, "cgroup.procs", (uint64_t)getpid()) &&
            write_control(group.text, "cgroup.subtree_control", "+memory +pids"))
            delegated = group;
    }
    buffer_free(&text);
}

void limits_initialize(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_delegated_group);
}

static bool group_of(pid_t process, struct path *out) {
    *out = path_format("%s/sandbox-%d", delegated.text, process);
    return delegated.text[0];
}

/* A failure here leaves the other two means in force. */
static void join_group(pid_t process, const struct sandbox_limits *limits) {
    struct path group;
    if (!group_of(process, &group) || mkdir(group.text, 0755) != 0)
        return;
    write_control_number(group.text, "memory.max", limits->memory_bytes + limits->file_bytes);
    write_control_number(group.text, "memory.swap.max", 0);
    write_control_number(group.text, "pids.max", limits->tasks + 1);
    write_control_number(group.text, "cgroup.procs", (uint64_t)process);
}

/* Never raises a limit that the supervisor itself is under. */
static bool lower(pid_t process, int resource, rlim_t soft, rlim_t hard) {
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0)
        return false;
    limit.rlim_max = hard < limit.rlim_max ? hard : limit.rlim_max;
    limit.rlim_cur = soft < limit.rlim_max ? soft : limit.rlim_max;
    return prlimit(process, resource, &limit, NULL) == 0;
}

bool limits_apply(pid_t process, const struct sandbox_limits *limits, bool limit_address_space,
                  struct error *error) {
    rlim_t seconds = limits->cpu_seconds, memory = limits->memory_bytes;
    bool ok = lower(process, RLIMIT_CORE, 0, 0) &&
              lower(process, RLIMIT_FSIZE, limits->file_bytes, limits->file_bytes) &&
              lower(process, RLIMIT_NOFILE, 1024, 1024) &&
              (!seconds || lower(process, RLIMIT_CPU, seconds, seconds + 1)) &&
              (!limit_address_space || lower(process, RLIMIT_AS, memory, memory));
    if (!ok)
        return fail_errno(error, MSG(cannot_limit_sandbox));
    join_group(process, limits);
    return true;
}

bool limits_release(pid_t process) {
    struct path group;
    if (!group_of(process, &group))
        return false;
    struct buffer events = {0};
    file_read(path_format("%s/memory.events", group.text).text, SMALL_FILE_LIMIT, &events, NULL);
    bool ran_out = number_after(&events, "oom_kill ") > 0;
    buffer_free(&events);
    /* The kernel may take a moment to empty it. */
    for (int attempt = 0; attempt < 100 && rmdir(group.text) != 0; attempt++)
        usleep(1000);
    return ran_out;
}

static void add_usage(pid_t process, struct usage *usage, struct buffer *text) {
    buffer_truncate(text, 0);
    file_read(path_format("/proc/%d/status", process).text, SMALL_FILE_LIMIT, text, NULL);
    /* Pages of libraries are shared and can be dropped, so they count only where the kernel does
       not tell them apart. */
    uint64_t kib = number_after(text, "\nRssAnon:") + number_after(text, "\nRssShmem:");
    usage->memory_bytes += 1024 * (kib ? kib : number_after(text, "\nVmRSS:"));
    usage->tasks += number_after(text, "\nThreads:");
}

struct usage limits_measure(pid_t process) {
    struct usage usage = {0};
    struct buffer text = {0};
    pid_t found[MEASURED_PROCESS_LIMIT];
    size_t count = 0;
    found[count++] = process;
    for (size_t next = 0; next < count; next++) {
        add_usage(found[next], &usage, &text);
        buffer_truncate(&text, 0);
        file_read(path_format("/proc/%d/task/%d/children", found[next], found[next]).text,
                  SMALL_FILE_LIMIT, &text, NULL);
        char *rest = text.data;
        for (long child; rest && count < COUNT_OF(found) && (child = strtol(rest, &rest, 10)) > 0;)
            found[count++] = (pid_t)child;
    }
    buffer_free(&text);
    return usage;
}
