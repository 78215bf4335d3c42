/*
 * Plays the amdgpu kernel driver for a command and all that it starts. with-card runs it:
 *
 *     driver CONTROL_FOLDER COMMAND...
 *
 * This process becomes the command, under a seccomp filter that hands the driver's ioctls to a
 * child, which answers them. A sandbox's own filter comes on top and has the first word, so it sees
 * every call as it would on a real machine. The device nodes are sparse files, so mapping one is an
 * ordinary mmap, and only fstat has to be answered too.
 */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <libdrm/drm.h>
#include <poll.h>
#include <seccomp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/pidfd.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/file.h"
#include "common/paths.h"
#include "common/units.h"
#include "tests/rocm/driver/ioctls.h"

#define CLIENT_LIMIT 64
/* The runtime opens /dev/kfd before a render node, so the loader's files can be left alone. */
#define LEAST_RENDER_FD 4

struct call {
    struct seccomp_notif notice;
    struct client *client;
    _Alignas(8) unsigned char arguments[IOCTL_ARGUMENT_BYTES];
};

static int listener;
static struct client *clients[CLIENT_LIMIT];
static size_t client_count;

static void respond(const struct call *call, int result, uint32_t flags) {
    struct seccomp_notif_resp response = {.id = call->notice.id, .error = result, .flags = flags};
    ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &response);
}

static struct client *client_of(pid_t thread) {
    struct buffer status = {0};
    file_read(path_format("/proc/%d/status", thread).text, MIB, &status, NULL);
    const char *line = strstr(buffer_text(&status), "\nTgid:");
    pid_t process = line ? (pid_t)strtol(line + strlen("\nTgid:"), NULL, 10) : 0;
    buffer_free(&status);
    for (size_t i = 0; i < client_count; i++)
        if (clients[i]->process == process)
            return clients[i];
    struct client *client = client_count < CLIENT_LIMIT ? client_create(process) : NULL;
    if (client)
        clients[client_count++] = client;
    return client;
}

static void finish_ioctl(const struct call *call, int result) {
    const __u64 *given = call->notice.data.args;
    /* A caller that a signal has interrupted has other uses for that memory by now. */
    if (_IOC_DIR(given[1]) & _IOC_READ &&
        ioctl(listener, SECCOMP_IOCTL_NOTIF_ID_VALID, &call->notice.id) == 0)
        process_write((pid_t)call->notice.pid, given[2], call->arguments,
                      _IOC_SIZE((unsigned)given[1]));
    respond(call, result, 0);
}

static void *answer_when_ready(void *argument) {
    struct call *call = argument;
    finish_ioctl(call,
                 kfd_ioctl(call->client, (unsigned)call->notice.data.args[1], call->arguments));
    client_release(call->client);
    free(call);
    return NULL;
}

static void answer_later(const struct call *call) {
    pthread_t thread;
    struct call *copy = malloc(sizeof *copy);
    call->client->users++;
    if (!copy || pthread_create(&thread, NULL, answer_when_ready, memcpy(copy, call, sizeof *call)))
        errx(1, "cannot start a thread");
    pthread_detach(thread);
}

/* `card` is NULL for /dev/kfd. */
static void answer_ioctl(struct call *call, const struct virtual_card *card) {
    pid_t thread = (pid_t)call->notice.pid;
    unsigned request = (unsigned)call->notice.data.args[1];
    call->client = card ? NULL : client_of(thread);
    if (!process_read(thread, call->notice.data.args[2], call->arguments, _IOC_SIZE(request)))
        respond(call, -EFAULT, 0);
    else if (card)
        finish_ioctl(call, drm_ioctl(card, thread, request, call->arguments));
    else if (!call->client)
        respond(call, -ENOMEM, 0);
    else if (kfd_ioctl_blocks(request))
        answer_later(call);
    else
        finish_ioctl(call, kfd_ioctl(call->client, request, call->arguments));
}

static void answer_fstat(const struct call *call, const struct node *node) {
    struct stat status = node->file;
    status.st_mode = (status.st_mode & ALLPERMS) | S_IFCHR;
    status.st_rdev = node->number;
    status.st_size = 0;
    uint64_t place = call->notice.data.args[call->notice.data.nr == SCMP_SYS(fstat) ? 1 : 2];
    respond(call,
            process_write((pid_t)call->notice.pid, place, &status, sizeof status) ? 0 : -EFAULT, 0);
}

static bool is_file(const struct node *node, const struct stat *file) {
    return node->file.st_dev == file->st_dev && node->file.st_ino == file->st_ino;
}

static void answer_one(void) {
    static struct call call;
    call.notice = (struct seccomp_notif){0};
    if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &call.notice) != 0)
        return;
    struct stat file = {0};
    stat(path_format("/proc/%u/fd/%d", call.notice.pid, (int)call.notice.data.args[0]).text, &file);
    const struct virtual_card *card = NULL;
    for (uint32_t i = 0; i < card_count; i++)
        card = is_file(&cards[i].render, &file) ? &cards[i] : card;
    if (!card && !is_file(&kfd_node, &file))
        respond(&call, 0, SECCOMP_USER_NOTIF_FLAG_CONTINUE);
    else if (call.notice.data.nr == SCMP_SYS(ioctl))
        answer_ioctl(&call, card);
    else
        answer_fstat(&call, card ? &card->render : &kfd_node);
}

/* Serves until no process is left under the filter. */
static void serve(int command) {
    for (;;) {
        struct pollfd watched[2 + CLIENT_LIMIT] = {{listener, POLLIN, 0}, {command, POLLIN, 0}};
        for (size_t i = 0; i < client_count; i++)
            watched[2 + i] = (struct pollfd){clients[i]->process_fd, POLLIN, 0};
        poll(watched, 2 + client_count, -1);
        for (size_t i = client_count; i-- > 0;) {
            if (watched[2 + i].revents) {
                client_end(clients[i]);
                clients[i] = clients[--client_count];
            }
        }
        /* Whoever reads the command's output is waiting for its end. */
        if (watched[1].revents && freopen("/dev/null", "w", stderr))
            command = -1;
        if (watched[0].revents & POLLIN)
            answer_one();
        else if (watched[0].revents)
            return;
    }
}

static int install_filter(void) {
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    struct scmp_arg_cmp maybe_render = SCMP_A0(SCMP_CMP_GE, LEAST_RENDER_FD);
    const unsigned types[] = {AMDKFD_IOCTL_BASE, DRM_IOCTL_BASE};
    int status = seccomp_attr_set(filter, SCMP_FLTATR_CTL_NNP, geteuid() != 0);
    for (size_t i = 0; i < COUNT_OF(types); i++)
        status |= seccomp_rule_add(filter, SCMP_ACT_NOTIFY, SCMP_SYS(ioctl), 1,
                                   SCMP_A1(SCMP_CMP_MASKED_EQ, _IOC_TYPEMASK << _IOC_TYPESHIFT,
                                           types[i] << _IOC_TYPESHIFT));
    status |= seccomp_rule_add(filter, SCMP_ACT_NOTIFY, SCMP_SYS(fstat), 1, maybe_render);
    status |= seccomp_rule_add(filter, SCMP_ACT_NOTIFY, SCMP_SYS(newfstatat), 2, maybe_render,
                               SCMP_A3(SCMP_CMP_MASKED_EQ, AT_EMPTY_PATH, AT_EMPTY_PATH));
    if (status != 0 || seccomp_load(filter) != 0)
        errx(1, "cannot install the filter; with-card cannot run inside itself");
    return seccomp_notify_fd(filter);
}

/* The driver is a grandchild in a session of its own, so the command never meets it. */
static void become_driver(pid_t command, int from_command, int to_command) {
    int command_fd = pidfd_open(command, 0), number;
    pid_t self = getpid();
    if (setsid() < 0 || !freopen("/dev/null", "r", stdin) || !freopen("/dev/null", "w", stdout) ||
        !file_write_all(to_command, &self, sizeof self) ||
        !file_read_all(from_command, &number, sizeof number))
        err(1, "cannot hear from the command");
    listener = pidfd_getfd(command_fd, number, 0);
    if (listener < 0)
        err(1, "cannot take over the filter");
    close(to_command);
    serve(command_fd);
    _exit(0);
}

int main(int argc, char **argv) {
    int up[2], down[2];
    if (argc < 3)
        errx(2, "run tests/rocm/with-card instead");
    cards_open(argv[1]);
    if (pipe2(up, O_CLOEXEC) != 0 || pipe2(down, O_CLOEXEC) != 0)
        err(1, "cannot make a pipe");
    pid_t command = getpid(), middle = fork(), driver;
    if (middle == 0) {
        close(down[1]);
        if (fork() == 0)
            become_driver(command, down[0], up[1]);
        _exit(0);
    }
    close(up[1]);
    if (waitpid(middle, NULL, 0) < 0 || !file_read_all(up[0], &driver, sizeof driver))
        errx(1, "the driver did not start");
    prctl(PR_SET_PTRACER, driver);
    int number = install_filter();
    /* The pipe's end says that the driver has its copy. */
    if (!file_write_all(down[1], &number, sizeof number) || read(up[0], &number, 1) != 0)
        errx(1, "the driver did not start");
    execvp(argv[2], argv + 2);
    err(errno == ENOENT ? 127 : 126, "%s", argv[2]);
}
