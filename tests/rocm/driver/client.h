/* A process that has opened the driver: its memory as the cards see it, its events, its queues. */
#ifndef TESTS_ROCM_DRIVER_CLIENT_H
#define TESTS_ROCM_DRIVER_CLIENT_H

#include <linux/kfd_ioctl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>

#include "tests/rocm/driver/cards.h"

#define MAPPING_LIMIT 4096
#define EVENT_LIMIT KFD_SIGNAL_EVENT_LIMIT
#define QUEUE_LIMIT 64

/* A range of the cards' addresses. It lies in a node, or else in the process's own memory. */
struct mapping {
    uint64_t address, size; /* an unused entry has no size */
    struct node *node;
    uint64_t place; /* the offset in the node, or the address in the process */
    uint32_t cards; /* a bit for each that has it mapped */
    bool writable, is_video_memory;
    bool is_range; /* of shared virtual memory, which has no handle and yields to all others */
};

struct event {
    bool exists, signalled, resets_itself;
    uint32_t type;
    uint64_t age;
    struct kfd_event_data data;
};

struct client {
    pid_t process;
    int process_fd;
    atomic_bool ended;
    atomic_int users; /* the list of clients, and each thread that waits */

    pthread_mutex_t lock;
    pthread_cond_t event_came;
    _Atomic uint64_t map_version; /* rises when a mapping goes */
    size_t mapping_count;
    struct mapping mappings[MAPPING_LIMIT];
    struct event events[EVENT_LIMIT];

    uint64_t doorbells[CARD_LIMIT]; /* their pages' offsets in kfd_node, or 0 */
    struct queue *queues[QUEUE_LIMIT];
};

/* NULL when the process is gone. */
struct client *client_create(pid_t process);

/* Stops its queues, frees its memory, and ends its waits. */
void client_end(struct client *client);
void client_release(struct client *client);

/* The process's own memory, as the kernel would reach it. */
bool process_read(pid_t process, uint64_t address, void *out, size_t size);
bool process_write(pid_t process, uint64_t address, const void *bytes, size_t size);

#endif
