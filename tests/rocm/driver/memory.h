/* The cards' page tables: the calls that change them, and reads and writes through them. */
#ifndef TESTS_ROCM_DRIVER_MEMORY_H
#define TESTS_ROCM_DRIVER_MEMORY_H

#include "tests/rocm/driver/client.h"

/* Each answers the ioctl of that name, with 0 or a negated errno. */
int memory_allocate(struct client *client, void *arguments);
int memory_free(struct client *client, void *arguments);
int memory_map(struct client *client, void *arguments);
int memory_unmap(struct client *client, void *arguments);
int memory_share_range(struct client *client, void *arguments);
int memory_available(struct client *client, void *arguments);

void memory_remove(struct client *client, struct mapping *mapping);

/* The mapping through which a card reaches the address. False when that is a page fault. */
bool memory_find(struct client *client, int card, uint64_t address, struct mapping *out);

bool memory_read(struct client *client, int card, uint64_t address, void *out, size_t size);
bool memory_write(struct client *client, int card, uint64_t address, const void *bytes,
                  size_t size);

#endif
