#include "tests/rocm/driver/events.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "common/clock.h"

static struct event *by_id(struct client *client, uint32_t id) {
    return id < EVENT_LIMIT && client->events[id].exists ? &client->events[id] : NULL;
}

int events_create(struct client *client, void *arguments) {
    struct kfd_ioctl_create_event_args *wanted = arguments;
    uint32_t id = 1;
    while (id < EVENT_LIMIT && client->events[id].exists)
        id++;
    if (id == EVENT_LIMIT)
        return -ENOSPC;
    pthread_mutex_lock(&client->lock);
    client->events[id] = (struct event){
        .exists = true, .resets_itself = wanted->auto_reset, .type = wanted->event_type, .age = 1};
    pthread_mutex_unlock(&client->lock);
    wanted->event_id = wanted->event_slot_index = wanted->event_trigger_data = id;
    /* The runtime brings its own page for a discrete card, and only tests this for 0. */
    wanted->event_page_offset = wanted->event_type == KFD_IOC_EVENT_SIGNAL;
    return 0;
}

static void raise_event(struct client *client, struct event *event) {
    event->signalled = true;
    event->age++;
    pthread_cond_broadcast(&client->event_came);
}

static void forget_event(struct client *client, struct event *event) {
    event->exists = false;
    pthread_cond_broadcast(&client->event_came);
}

static void lower_event(struct client *client, struct event *event) {
    (void)client;
    event->signalled = false;
}

static int change(struct client *client, uint32_t id,
                  void (*how)(struct client *, struct event *)) {
    pthread_mutex_lock(&client->lock);
    struct event *event = by_id(client, id);
    if (event)
        how(client, event);
    pthread_mutex_unlock(&client->lock);
    return event ? 0 : -EINVAL;
}

int events_destroy(struct client *client, void *arguments) {
    return change(client, ((struct kfd_ioctl_destroy_event_args *)arguments)->event_id,
                  forget_event);
}

int events_set(struct client *client, void *arguments) {
    return change(client, ((struct kfd_ioctl_set_event_args *)arguments)->event_id, raise_event);
}

int events_reset(struct client *client, void *arguments) {
    return change(client, ((struct kfd_ioctl_reset_event_args *)arguments)->event_id, lower_event);
}

void events_interrupt(struct client *client, uint32_t id) {
    change(client, id, raise_event);
}

static void report(struct client *client, uint32_t type, struct kfd_event_data data) {
    pthread_mutex_lock(&client->lock);
    for (struct event *event = client->events; event < client->events + EVENT_LIMIT; event++) {
        if (event->exists && event->type == type) {
            event->data = data;
            raise_event(client, event);
        }
    }
    pthread_mutex_unlock(&client->lock);
}

void events_report_page_fault(struct client *client, int card, uint64_t address) {
    report(client, KFD_IOC_EVENT_MEMORY,
           (struct kfd_event_data){.memory_exception_data = {.failure.NotPresent = 1,
                                                             .va = address & ~UINT64_C(4095),
                                                             .gpu_id = cards[card].id}});
}

void events_report_reset(struct client *client, int card) {
    report(client, KFD_IOC_EVENT_HW_EXCEPTION,
           (struct kfd_event_data){.hw_exception_data = {.reset_cause = KFD_HW_EXCEPTION_GPU_HANG,
                                                         .memory_lost = 1,
                                                         .gpu_id = cards[card].id}});
}

/* For a signal's event, the first eight bytes of the data hold the age that the waiter has seen. */
static bool has_come(const struct event *event, const struct kfd_event_data *asked) {
    uint64_t seen;
    memcpy(&seen, asked, sizeof seen);
    return event->type == KFD_IOC_EVENT_SIGNAL && seen ? seen != event->age : event->signalled;
}

static void deliver(struct event *event, struct kfd_event_data *asked) {
    if (event->type == KFD_IOC_EVENT_SIGNAL)
        memcpy(asked, &event->age, sizeof event->age);
    else
        memcpy(asked, &event->data, offsetof(struct kfd_event_data, kfd_event_data_ext));
    event->signalled &= !event->resets_itself;
}

/* How the wait stands, as one of KFD_IOC_WAIT_RESULT. */
static uint32_t look(struct client *client, const struct kfd_ioctl_wait_events_args *wanted,
                     struct kfd_event_data *asked) {
    uint32_t come = 0;
    for (uint32_t i = 0; i < wanted->num_events; i++) {
        const struct event *event = by_id(client, asked[i].event_id);
        if (!event || client->ended)
            return KFD_IOC_WAIT_RESULT_FAIL;
        come += has_come(event, &asked[i]);
    }
    if (come < (wanted->wait_for_all ? wanted->num_events : 1))
        return KFD_IOC_WAIT_RESULT_TIMEOUT;
    for (uint32_t i = 0; i < wanted->num_events; i++)
        if (has_come(&client->events[asked[i].event_id], &asked[i]))
            deliver(&client->events[asked[i].event_id], &asked[i]);
    return KFD_IOC_WAIT_RESULT_COMPLETE;
}

int events_wait(struct client *client, void *arguments) {
    struct kfd_ioctl_wait_events_args *wanted = arguments;
    size_t size = wanted->num_events * sizeof(struct kfd_event_data);
    struct kfd_event_data *asked = size && wanted->num_events <= EVENT_LIMIT ? malloc(size) : NULL;
    if (!asked || !process_read(client->process, wanted->events_ptr, asked, size)) {
        free(asked);
        return -EINVAL;
    }
    int64_t end_ns = clock_now_ns() + wanted->timeout * NS_PER_MS;
    struct timespec end = {end_ns / NS_PER_SECOND, end_ns % NS_PER_SECOND};
    pthread_mutex_lock(&client->lock);
    while ((wanted->wait_result = look(client, wanted, asked)) == KFD_IOC_WAIT_RESULT_TIMEOUT &&
           pthread_cond_clockwait(&client->event_came, &client->lock, CLOCK_MONOTONIC, &end) == 0)
        continue;
    pthread_mutex_unlock(&client->lock);
    if (wanted->wait_result == KFD_IOC_WAIT_RESULT_COMPLETE)
        process_write(client->process, wanted->events_ptr, asked, size);
    free(asked);
    return wanted->wait_result == KFD_IOC_WAIT_RESULT_FAIL ? -EIO : 0;
}
