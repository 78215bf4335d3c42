#include <errno.h>

#include "common/clock.h"
#include "common/error.h"
#include "tests/rocm/driver/events.h"
#include "tests/rocm/driver/ioctls.h"
#include "tests/rocm/driver/memory.h"
#include "tests/rocm/driver/queue.h"

/* The interface of Linux 6.14, the first to drive the card. Older headers lack one of its calls. */
#define MINOR_VERSION 17
#define NUMBER_OF_RUNTIME_ENABLE 0x25

static int get_version(struct client *client, void *arguments) {
    (void)client;
    *(struct kfd_ioctl_get_version_args *)arguments =
        (struct kfd_ioctl_get_version_args){1, MINOR_VERSION};
    return 0;
}

static int get_clock_counters(struct client *client, void *arguments) {
    (void)client;
    struct kfd_ioctl_get_clock_counters_args *counters = arguments;
    uint64_t now_ns = (uint64_t)cards_now_ns();
    counters->gpu_clock_counter = now_ns / NS_PER_TICK;
    counters->cpu_clock_counter = counters->system_clock_counter = now_ns;
    counters->system_clock_freq = NS_PER_SECOND;
    return 0;
}

static int get_apertures(struct client *client, void *arguments) {
    struct kfd_ioctl_get_process_apertures_new_args *wanted = arguments;
    struct kfd_process_device_apertures all[CARD_LIMIT];
    for (uint32_t i = 0; i < card_count; i++)
        all[i] =
            (struct kfd_process_device_apertures){.lds_base = UINT64_C(1) << 48,
                                                  .lds_limit = (UINT64_C(1) << 48) + UINT32_MAX,
                                                  .scratch_base = UINT64_C(2) << 48,
                                                  .scratch_limit = (UINT64_C(2) << 48) + UINT32_MAX,
                                                  .gpuvm_base = 0x10000,
                                                  .gpuvm_limit = (UINT64_C(1) << 47) - 1,
                                                  .gpu_id = cards[i].id};
    uint32_t count = wanted->num_of_nodes < card_count ? wanted->num_of_nodes : card_count;
    wanted->num_of_nodes = count ? count : card_count;
    return process_write(client->process, wanted->kfd_process_device_apertures_ptr, all,
                         count * sizeof *all)
               ? 0
               : -EFAULT;
}

/* RDNA cards cannot retry a faulting access. */
static int set_retry_mode(struct client *client, void *arguments) {
    (void)client;
    struct kfd_ioctl_set_xnack_mode_args *mode = arguments;
    if (mode->xnack_enabled > 0)
        return -EPERM;
    mode->xnack_enabled = 0;
    return 0;
}

static int agree(struct client *client, void *arguments) {
    (void)client, (void)arguments;
    return 0;
}

/* By their numbers alone, since their arguments have grown from one version to the next. */
static int (*const handlers[])(struct client *, void *) = {
    [_IOC_NR(AMDKFD_IOC_GET_VERSION)] = get_version,
    [_IOC_NR(AMDKFD_IOC_GET_CLOCK_COUNTERS)] = get_clock_counters,
    [_IOC_NR(AMDKFD_IOC_GET_PROCESS_APERTURES_NEW)] = get_apertures,
    [_IOC_NR(AMDKFD_IOC_SET_XNACK_MODE)] = set_retry_mode,
    [_IOC_NR(AMDKFD_IOC_ALLOC_MEMORY_OF_GPU)] = memory_allocate,
    [_IOC_NR(AMDKFD_IOC_FREE_MEMORY_OF_GPU)] = memory_free,
    [_IOC_NR(AMDKFD_IOC_MAP_MEMORY_TO_GPU)] = memory_map,
    [_IOC_NR(AMDKFD_IOC_UNMAP_MEMORY_FROM_GPU)] = memory_unmap,
    [_IOC_NR(AMDKFD_IOC_SVM)] = memory_share_range,
    [_IOC_NR(AMDKFD_IOC_AVAILABLE_MEMORY)] = memory_available,
    [_IOC_NR(AMDKFD_IOC_CREATE_EVENT)] = events_create,
    [_IOC_NR(AMDKFD_IOC_DESTROY_EVENT)] = events_destroy,
    [_IOC_NR(AMDKFD_IOC_SET_EVENT)] = events_set,
    [_IOC_NR(AMDKFD_IOC_RESET_EVENT)] = events_reset,
    [_IOC_NR(AMDKFD_IOC_WAIT_EVENTS)] = events_wait,
    [_IOC_NR(AMDKFD_IOC_CREATE_QUEUE)] = queue_create,
    [_IOC_NR(AMDKFD_IOC_DESTROY_QUEUE)] = queue_remove,
    /* These set what this card does not have: caches, priorities, a trap handler, a debugger. */
    [_IOC_NR(AMDKFD_IOC_ACQUIRE_VM)] = agree,
    [_IOC_NR(AMDKFD_IOC_SET_MEMORY_POLICY)] = agree,
    [_IOC_NR(AMDKFD_IOC_SET_SCRATCH_BACKING_VA)] = agree,
    [_IOC_NR(AMDKFD_IOC_SET_TRAP_HANDLER)] = agree,
    [_IOC_NR(AMDKFD_IOC_GET_TILE_CONFIG)] = agree,
    [_IOC_NR(AMDKFD_IOC_UPDATE_QUEUE)] = agree,
    [_IOC_NR(AMDKFD_IOC_SET_CU_MASK)] = agree,
    [_IOC_NR(AMDKFD_IOC_ALLOC_QUEUE_GWS)] = agree,
    [NUMBER_OF_RUNTIME_ENABLE] = agree,
};

int kfd_ioctl(struct client *client, unsigned request, void *arguments) {
    unsigned number = _IOC_NR(request);
    if (number < COUNT_OF(handlers) && handlers[number])
        return handlers[number](client, arguments);
    cards_note("unknown ioctl 0x%x of /dev/kfd", number);
    return -EINVAL;
}

bool kfd_ioctl_blocks(unsigned request) {
    return _IOC_NR(request) == _IOC_NR(AMDKFD_IOC_WAIT_EVENTS);
}
