#include "tests/rocm/driver/queue.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/rocm/driver/events.h"
#include "tests/rocm/driver/memory.h"
#include "tests/rocm/driver/shader.h"

#define PAUSE_STEP_US 10
#define LONGEST_PAUSE_US 2000

int queue_create(struct client *client, void *arguments) {
    struct kfd_ioctl_create_queue_args *wanted = arguments;
    int card = card_by_id(wanted->gpu_id);
    bool computes = wanted->queue_type == KFD_IOC_QUEUE_TYPE_COMPUTE_AQL;
    if (card < 0 || wanted->queue_type == KFD_IOC_QUEUE_TYPE_COMPUTE)
        return -EINVAL;
    if (cards_have_fault("refuse", "queues"))
        return -EIO;
    uint32_t id = 0;
    while (id < QUEUE_LIMIT && client->queues[id])
        id++;
    struct queue *queue = id < QUEUE_LIMIT ? calloc(1, sizeof *queue) : NULL;
    if (!queue)
        return -ENOMEM;
    wanted->queue_id = id;
    wanted->doorbell_offset = client->doorbells[card] + id * sizeof *queue->doorbell;
    *queue = (struct queue){.client = client,
                            .card = card,
                            .given = *wanted,
                            .doorbell = (void *)(kfd_node.bytes + wanted->doorbell_offset)};
    /* A compute queue's bell is rung with the last packet's index, and a copy queue's with the
       number of bytes written. */
    *queue->doorbell = computes ? UINT64_MAX : 0;
    queue->shader = computes ? shader_create(queue) : NULL;
    if (pthread_create(&queue->thread, NULL, computes ? aql_run : sdma_run, queue) != 0) {
        shader_destroy(queue->shader);
        free(queue);
        return -ENOMEM;
    }
    client->queues[id] = queue;
    return 0;
}

int queue_remove(struct client *client, void *arguments) {
    uint32_t id = ((struct kfd_ioctl_destroy_queue_args *)arguments)->queue_id;
    if (id >= QUEUE_LIMIT || !client->queues[id])
        return -EINVAL;
    queue_destroy(client->queues[id]);
    client->queues[id] = NULL;
    return 0;
}

void queue_destroy(struct queue *queue) {
    if (!queue)
        return;
    queue->stopped = true;
    if (queue->shader)
        shader_halt(queue->shader);
    pthread_join(queue->thread, NULL);
    shader_destroy(queue->shader);
    free(queue);
}

void queue_page_fault(struct queue *queue, uint64_t address) {
    if (atomic_exchange(&queue->stopped, true))
        return;
    cards_note("page fault at 0x%" PRIx64, address);
    events_report_page_fault(queue->client, queue->card, address);
}

bool queue_read(struct queue *queue, uint64_t address, void *out, size_t size) {
    if (!memory_read(queue->client, queue->card, address, out, size))
        queue_page_fault(queue, address);
    return !queue->stopped;
}

bool queue_write(struct queue *queue, uint64_t address, const void *bytes, size_t size) {
    if (!queue->stopped && !memory_write(queue->client, queue->card, address, bytes, size))
        queue_page_fault(queue, address);
    return !queue->stopped;
}

bool queue_pause(struct queue *queue) {
    if (queue->idle_turns * PAUSE_STEP_US < LONGEST_PAUSE_US)
        queue->idle_turns++;
    usleep(queue->idle_turns * PAUSE_STEP_US);
    return !queue->stopped;
}
