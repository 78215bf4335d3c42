#include "tests/rocm/driver/client.h"

#include <stdlib.h>
#include <sys/pidfd.h>
#include <sys/uio.h>
#include <unistd.h>

#include "common/file.h"
#include "tests/rocm/driver/memory.h"
#include "tests/rocm/driver/queue.h"

#define DOORBELL_PAGE_BYTES 8192

struct client *client_create(pid_t process) {
    int process_fd = pidfd_open(process, 0);
    struct client *client = process_fd < 0 ? NULL : calloc(1, sizeof *client);
    if (!client) {
        file_close(process_fd);
        return NULL;
    }
    client->process_fd = process_fd;
    client->process = process;
    client->users = 1;
    pthread_mutex_init(&client->lock, NULL);
    pthread_cond_init(&client->event_came, NULL);
    for (uint32_t i = 0; i < card_count; i++)
        client->doorbells[i] = node_take(&kfd_node, DOORBELL_PAGE_BYTES);
    return client;
}

void client_end(struct client *client) {
    pthread_mutex_lock(&client->lock);
    client->ended = true;
    pthread_cond_broadcast(&client->event_came);
    pthread_mutex_unlock(&client->lock);
    for (size_t i = 0; i < QUEUE_LIMIT; i++)
        queue_destroy(client->queues[i]);
    for (size_t i = 0; i < client->mapping_count; i++)
        memory_remove(client, &client->mappings[i]);
    for (uint32_t i = 0; i < card_count; i++)
        node_give_back(&kfd_node, client->doorbells[i], DOORBELL_PAGE_BYTES);
    close(client->process_fd);
    client_release(client);
}

void client_release(struct client *client) {
    if (--client->users == 0)
        free(client);
}

bool process_read(pid_t process, uint64_t address, void *out, size_t size) {
    struct iovec here = {out, size}, there = {(void *)(uintptr_t)address, size};
    return process_vm_readv(process, &here, 1, &there, 1, 0) == (ssize_t)size;
}

bool process_write(pid_t process, uint64_t address, const void *bytes, size_t size) {
    struct iovec here = {(void *)bytes, size}, there = {(void *)(uintptr_t)address, size};
    return process_vm_writev(process, &here, 1, &there, 1, 0) == (ssize_t)size;
}
