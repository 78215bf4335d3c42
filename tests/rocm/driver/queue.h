/* A ring of packets in the runtime's memory, and the thread that plays the engine behind it. */
#ifndef TESTS_ROCM_DRIVER_QUEUE_H
#define TESTS_ROCM_DRIVER_QUEUE_H

#include "tests/rocm/driver/client.h"

struct queue {
    struct client *client;
    int card;
    struct kfd_ioctl_create_queue_args given;
    _Atomic uint64_t *doorbell;
    pthread_t thread;
    atomic_bool stopped; /* by a fault, or because it is being destroyed */
    unsigned idle_turns;
    struct shader *shader; /* NULL in a copy engine's */
};

/* Each answers the ioctl of that name, with 0 or a negated errno. */
int queue_create(struct client *client, void *arguments);
int queue_remove(struct client *client, void *arguments);

/* `queue` may be NULL. */
void queue_destroy(struct queue *queue);

/* Reads and writes as the engine does. A page fault is reported, and stops the queue. */
bool queue_read(struct queue *queue, uint64_t address, void *out, size_t size);
bool queue_write(struct queue *queue, uint64_t address, const void *bytes, size_t size);
void queue_page_fault(struct queue *queue, uint64_t address);

/* Sleeps a little, and longer the longer there has been no work. False once it has stopped. */
bool queue_pause(struct queue *queue);

/* The engines, which run until the queue stops: aql.c and sdma.c. */
void *aql_run(void *queue);
void *sdma_run(void *queue);

#endif
