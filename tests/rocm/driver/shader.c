#include "tests/rocm/driver/shader.h"

#include <err.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/clock.h"
#include "judge/emu/bus.h"
#include "judge/emu/worker.h"
#include "tests/rocm/driver/events.h"
#include "tests/rocm/driver/image.h"
#include "tests/rocm/driver/memory.h"

#define IMAGE_LIMIT 256
#define LEAST_ARGUMENT_BYTES 256 /* the descriptors of the runtime's own kernels give no size */
#define ENDLESS_BUDGET (UINT64_C(1) << 62)
#define HOST_POLL_US 100

/*
 * The emulator's speed varies with the host's load, and the judge would take that for another user
 * of the card. So a kernel is stamped as if each instruction took this long, unless it took longer.
 */
#define NS_PER_INSTRUCTION 1000

struct shader {
    struct bus bus;
    struct queue *queue;
    pthread_mutex_t lock; /* over `emu`, against shader_halt */
    struct emu *emu;
    size_t image_count;
    struct image images[IMAGE_LIMIT]; /* by the emulator's module numbers */
    unsigned busy_turn;
};

static void fault(struct shader *shader, struct wave *wave, uint64_t address) {
    queue_page_fault(shader->queue, address);
    wave->state = WAVE_ENDED;
    emu_halt(shader->emu);
}

/* Moves the lanes' bytes to or from `packed`, where they stand in a row. Neighbours go together. */
static bool move_lanes(struct queue *queue, const uint64_t *addresses, size_t count, unsigned size,
                       unsigned char *packed, bool writes) {
    for (size_t first = 0, end; first < count; first = end) {
        for (end = first + 1; end < count && addresses[end] == addresses[end - 1] + size;)
            end++;
        size_t bytes = (end - first) * size;
        if (writes ? !queue_write(queue, addresses[first], packed + first * size, bytes)
                   : !queue_read(queue, addresses[first], packed + first * size, bytes))
            return false;
    }
    return true;
}

/* The way for any access: through a copy of what its lanes point at. */
static void access_by_copy(struct shader *shader, struct wave *wave, struct access *access,
                           uint64_t base) {
    _Alignas(16) unsigned char packed[LANES * 16];
    uint64_t addresses[LANES] = {0};
    size_t count = 0;
    EACH_LANE_IN(access->lanes) {
        addresses[count] = base + access->offsets.u[lane];
        access->offsets.u[lane] = (uint32_t)count++ * access->size;
    }
    struct queue *queue = shader->queue;
    if (access->action == ACTION_STORE ||
        move_lanes(queue, addresses, count, access->size, packed, false)) {
        global_access_at(wave, access, addresses[0], packed);
        if (access->action != ACTION_LOAD)
            move_lanes(queue, addresses, count, access->size, packed, true);
    }
    if (queue->stopped)
        fault(shader, wave, addresses[0]);
}

static void access_memory(struct bus *bus, struct wave *wave, struct access *access,
                          uint32_t upper_half) {
    struct shader *shader = (struct shader *)bus;
    uint64_t base = (uint64_t)upper_half << 32;
    const struct pattern *pattern = access_pattern(wave, access, false);
    int64_t first = access->offsets.u[__builtin_ctz(access->lanes)];
    uint64_t start = base + (uint64_t)(first + pattern->start);
    uint64_t size = (uint64_t)(pattern->end - pattern->start);
    struct mapping mapping;
    if (start >> 32 == upper_half && first + pattern->end <= UINT32_MAX &&
        memory_find(shader->queue->client, shader->queue->card, start, &mapping) && mapping.node &&
        mapping.writable && size <= mapping.address + mapping.size - start) {
        uintptr_t memory = (uintptr_t)mapping.node->bytes + mapping.place + base - mapping.address;
        global_access_at(wave, access, base, (unsigned char *)memory);
    } else if (action_is_atomic(access->action)) {
        /* Lanes may name the same word. */
        EACH_LANE_IN(worker_take_turn(wave->worker) ? access->lanes : 0) {
            struct access one = *access;
            one.lanes = 1U << lane;
            access_by_copy(shader, wave, &one, base);
        }
    } else {
        /* A wave that waits for the host should leave it a core to work on. */
        if (access->instruction->polls)
            usleep(HOST_POLL_US);
        access_by_copy(shader, wave, access, base);
    }
}

static uint64_t real_ticks(struct bus *bus) {
    (void)bus;
    return (uint64_t)clock_now_ns() / NS_PER_TICK;
}

static void drop_emulator(struct shader *shader) {
    emu_destroy(shader->emu);
    while (shader->image_count)
        image_free(&shader->images[--shader->image_count]);
}

static void renew_emulator(struct shader *shader) {
    struct error error;
    pthread_mutex_lock(&shader->lock);
    drop_emulator(shader);
    shader->emu = emu_create(0, &error);
    if (!shader->emu)
        errx(1, "%s", error.message);
    emu_attach(shader->emu, &shader->bus);
    pthread_mutex_unlock(&shader->lock);
}

struct shader *shader_create(struct queue *queue) {
    struct shader *shader = calloc(1, sizeof *shader);
    if (!shader)
        errx(1, "out of memory");
    shader->bus = (struct bus){access_memory, real_ticks};
    shader->queue = queue;
    pthread_mutex_init(&shader->lock, NULL);
    renew_emulator(shader);
    return shader;
}

void shader_destroy(struct shader *shader) {
    if (shader)
        drop_emulator(shader);
    free(shader);
}

void shader_halt(struct shader *shader) {
    pthread_mutex_lock(&shader->lock);
    emu_halt(shader->emu);
    pthread_mutex_unlock(&shader->lock);
}

/* The emulator's number for the module that has this kernel, or -1. */
static int find_module(struct shader *shader, uint64_t descriptor) {
    for (size_t i = shader->image_count; i-- > 0;)
        if (image_kernel(&shader->images[i], descriptor) &&
            image_is_current(shader->queue, &shader->images[i]))
            return (int)i;
    if (shader->image_count == IMAGE_LIMIT)
        renew_emulator(shader);
    struct image *image = &shader->images[shader->image_count];
    struct error error;
    int module = -1;
    if (image_read(shader->queue, descriptor, image) && image_kernel(image, descriptor))
        module = emu_adopt(shader->emu, &image->object, &image->layout,
                           (unsigned char *)image->bytes.data, image->address, &error);
    if (module < 0)
        image_free(image);
    shader->image_count += module >= 0;
    return module;
}

/* What the control folder asks of this kernel. README.md lists the faults. */
static void inject_faults(struct shader *shader, const char *name) {
    struct queue *queue = shader->queue;
    bool resets = cards_have_fault("reset", name);
    if (cards_have_fault("hang-then-reset", name)) {
        clock_sleep_ms(2000);
        resets = true;
    }
    if (cards_have_fault("page-fault", name))
        queue_page_fault(queue, 0);
    if (resets) {
        queue->stopped = true;
        events_report_reset(queue->client, queue->card);
    }
    while (cards_have_fault("hang", name) && queue_pause(queue))
        continue;
}

static void book_time(struct shader *shader, const char *name, int64_t start_ns) {
    int64_t paced_ns = (int64_t)emu_instructions(shader->emu) * NS_PER_INSTRUCTION;
    if (cards_have_fault("disturb", name) && shader->busy_turn++ % 2)
        paced_ns *= 3;
    bool slow_clock = cards_have_fault("slow-clock", name),
         stalls = cards_have_fault("stall", name);
    if (stalls)
        clock_sleep_ms(1000);
    int64_t taken_ns = clock_now_ns() - start_ns;
    if (slow_clock)
        paced_ns /= 100;
    else if (paced_ns < taken_ns && !stalls)
        paced_ns = taken_ns;
    cards_add_time(paced_ns - taken_ns);
}

enum wave_error shader_run(struct shader *shader, const struct dispatch_packet *packet) {
    struct queue *queue = shader->queue;
    int64_t start_ns = clock_now_ns();
    int module = cards[queue->card].runs_kernels ? find_module(shader, packet->kernel) : -1;
    if (module < 0)
        return queue->stopped ? WAVE_NO_ERROR : WAVE_ILLEGAL_INSTRUCTION;
    const struct kernel_info *kernel = image_kernel(&shader->images[module], packet->kernel);

    /* The scalar cache would hold the arguments for the whole launch. */
    static _Thread_local unsigned char arguments[CODE_OBJECT_ARGUMENT_LIMIT_BYTES];
    struct emu_launch launch = {.module = module,
                                .kernel = kernel->name,
                                .dynamic_lds = packet->lds_bytes,
                                .stack_bytes = packet->private_bytes,
                                .arguments = arguments,
                                .argument_size = kernel->amd.argument_bytes};
    if (!launch.argument_size)
        launch.argument_size = LEAST_ARGUMENT_BYTES;
    for (int i = 0; i < 3; i++) {
        launch.block[i] = packet->block[i];
        launch.grid[i] = packet->block[i] ? (packet->threads[i] - 1) / packet->block[i] + 1 : 0;
    }
    if (launch.argument_size > sizeof arguments)
        return WAVE_BAD_PACKET;
    if (packet->arguments)
        memory_read(queue->client, queue->card, packet->arguments, arguments, launch.argument_size);

    const char *name = kernel->readable_name;
    cards_note("card %d runs %s", queue->card, name);
    inject_faults(shader, name);
    struct error error;
    emu_begin_run(shader->emu, ENDLESS_BUDGET);
    enum emu_status status = queue->stopped ? EMU_OK : emu_launch(shader->emu, &launch, &error);
    if (queue->stopped) {
        cards_note("%s was stopped from outside", name);
        return WAVE_NO_ERROR;
    }
    book_time(shader, name, start_ns);
    if (status == EMU_OK)
        return WAVE_NO_ERROR;
    cards_note("%s", error.message);
    if (status == EMU_UNSUPPORTED)
        warnx("%s", error.message);
    return status == EMU_FAULT ? WAVE_ABORT : WAVE_ILLEGAL_INSTRUCTION;
}
