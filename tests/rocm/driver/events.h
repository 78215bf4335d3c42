/* Events, by which the driver wakes the runtime: for a signal, a page fault or a reset. */
#ifndef TESTS_ROCM_DRIVER_EVENTS_H
#define TESTS_ROCM_DRIVER_EVENTS_H

#include "tests/rocm/driver/client.h"

/* Each answers the ioctl of that name, with 0 or a negated errno. Waiting blocks. */
int events_create(struct client *client, void *arguments);
int events_destroy(struct client *client, void *arguments);
int events_set(struct client *client, void *arguments);
int events_reset(struct client *client, void *arguments);
int events_wait(struct client *client, void *arguments);

void events_interrupt(struct client *client, uint32_t id);
void events_report_page_fault(struct client *client, int card, uint64_t address);
void events_report_reset(struct client *client, int card);

#endif
