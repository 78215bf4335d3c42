/* A copy engine: the packets that AMD's runtime writes for one. */
#include <err.h>
#include <string.h>

#include "common/error.h"
#include "tests/rocm/driver/events.h"
#include "tests/rocm/driver/queue.h"

#define LONGEST_PACKET_WORDS 8
#define CHUNK_BYTES 65536
#define COUNT_MASK 0x3fffffff
#define POLLS_MEMORY (1U << 31)

static uint64_t pair(const uint32_t *words) {
    return (uint64_t)words[1] << 32 | words[0];
}

static void copy(struct queue *queue, const uint32_t *packet) {
    unsigned char chunk[CHUNK_BYTES];
    uint64_t size = (packet[1] & COUNT_MASK) + 1;
    for (uint64_t done = 0, part; done < size && !queue->stopped; done += part) {
        part = size - done < sizeof chunk ? size - done : sizeof chunk;
        if (queue_read(queue, pair(&packet[3]) + done, chunk, part))
            queue_write(queue, pair(&packet[5]) + done, chunk, part);
    }
}

static void fill(struct queue *queue, const uint32_t *packet) {
    for (uint64_t done = 0; done <= (packet[4] & COUNT_MASK) && !queue->stopped; done += 4)
        queue_write(queue, pair(&packet[1]) + done, &packet[3], sizeof *packet);
}

static void fence(struct queue *queue, const uint32_t *packet) {
    queue_write(queue, pair(&packet[1]), &packet[3], sizeof *packet);
}

static void interrupt(struct queue *queue, const uint32_t *packet) {
    events_interrupt(queue->client, packet[1]);
}

static void poll_until_equal(struct queue *queue, const uint32_t *packet) {
    uint32_t value;
    while (packet[0] & POLLS_MEMORY && queue_read(queue, pair(&packet[1]), &value, sizeof value) &&
           (value & packet[4]) != packet[3])
        queue_pause(queue);
}

static void add(struct queue *queue, const uint32_t *packet) {
    uint64_t value;
    if (queue_read(queue, pair(&packet[1]), &value, sizeof value))
        queue_write(queue, pair(&packet[1]), &(uint64_t){value + pair(&packet[3])}, sizeof value);
}

static void stamp(struct queue *queue, const uint32_t *packet) {
    uint64_t ticks = cards_now_ns() / NS_PER_TICK;
    queue_write(queue, pair(&packet[1]), &ticks, sizeof ticks);
}

/* By the header's lower half: the operation and its variant. */
static const struct command {
    uint32_t code, words;
    void (*run)(struct queue *queue, const uint32_t *packet); /* NULL when there is nothing to do */
} commands[] = {
    {0x0000, 1, NULL},
    {0x0001, 7, copy},
    {0x0005, 4, fence},
    {0x0006, 2, interrupt},
    {0x0008, 6, poll_until_equal},
    {0x000a, 8, add},
    {0x000b, 5, fill},
    {0x020d, 3, stamp},
    {0x0111, 5, NULL},
};

static const struct command *find_command(struct queue *queue, uint32_t header) {
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (commands[i].code == (header & 0xffff))
            return &commands[i];
    warnx("no copy packet with the header 0x%08x is known", header);
    queue->stopped = true;
    return NULL;
}

void *sdma_run(void *argument) {
    struct queue *queue = argument;
    for (uint64_t position = 0; !queue->stopped;) {
        if (position >= *queue->doorbell) {
            queue_pause(queue);
            continue;
        }
        uint32_t packet[LONGEST_PACKET_WORDS];
        uint64_t address = queue->given.ring_base_address + position % queue->given.ring_size;
        const struct command *command = queue_read(queue, address, packet, sizeof *packet)
                                            ? find_command(queue, *packet)
                                            : NULL;
        if (!command || !queue_read(queue, address, packet, command->words * sizeof *packet))
            break;
        if (command->run)
            command->run(queue, packet);
        position += command->words * sizeof *packet;
        queue_write(queue, queue->given.read_pointer_address, &position, sizeof position);
        queue->idle_turns = 0;
    }
    return NULL;
}
