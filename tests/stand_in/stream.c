/* The stand-in's one stream. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/clock.h"
#include "judge/device/runtime/mailbox.h"
#include "tests/stand_in/stand_in.h"

/* A real queue blocks when it is full. Behind a closed gate that is a fault, so here it fails. */
#define QUEUE_LIMIT 1024
#define INSTRUCTION_BUDGET 200000000
#define HANG_MS 15000

/* Emulating a whole flush would take a second. Its first words stand for it, and the time that it
   is given is long, so that a loaded test machine never looks like a wrong clock. */
#define FLUSHED_WORDS 64
#define FLUSH_NS (100 * NS_PER_MS)

enum work_kind {
    WORK_EVENT,
    WORK_SET,
    WORK_COPY,
    WORK_UPLOAD,
    WORK_DOWNLOAD,
    WORK_LAUNCH
};

struct work {
    enum work_kind kind;
    void *target;
    const void *source;
    size_t size;
    unsigned char value;
    hipFunction_t function;
    struct emu_launch launch;
};

struct ihipStream_t {
    size_t length;
    struct work queue[QUEUE_LIMIT];
    int64_t now_ns;
    unsigned flushes;
    bool submission_ran;
    hipError_t failure;
};

static struct ihipStream_t the_stream;

hipError_t hipStreamCreateWithFlags(hipStream_t *stream, unsigned flags) {
    *stream = &the_stream;
    return flags == hipStreamNonBlocking ? hipSuccess : hipErrorInvalidValue;
}

static void die(const char *words) {
    fprintf(stderr, "%s\n", words);
    abort();
}

static void misbehave(hipStream_t stream) {
    stream->submission_ran = true;
    if (stand_in_behaves("abort"))
        die("Memory access fault by GPU node-1");
    if (stand_in_behaves("error"))
        stream->failure = hipErrorIllegalAddress;
    if (stand_in_behaves("hang"))
        clock_sleep_ms(HANG_MS);
    if (stand_in_behaves("slow-clock")) {
        clock_sleep_ms(5);
        stream->now_ns -= 5 * NS_PER_MS;
    }
}

static bool is_own(const struct work *work, const char *name) {
    return work->kind == WORK_LAUNCH && work->function->module->is_harness &&
           strcmp(work->launch.kernel, name) == 0;
}

static void run_launch(hipStream_t stream, struct work *work) {
    uint64_t *arguments = work->target;
    if (is_own(work, "flush_cache"))
        arguments[1] = FLUSHED_WORDS;
    if (is_own(work, "hold_stream") &&
        !((struct mailbox *)emu_memory(stand_in_emu, arguments[0], sizeof(struct mailbox)))
             ->gate_open)
        die("the host waits for a stream whose gate is closed");
    if (!work->function->module->is_harness)
        misbehave(stream);
    struct error error;
    emu_begin_run(stand_in_emu, INSTRUCTION_BUDGET);
    enum emu_status status = emu_launch(stand_in_emu, &work->launch, &error);
    if (status == EMU_OVER_BUDGET)
        clock_sleep_ms(HANG_MS);
    if (status != EMU_OK)
        die(error.message);
    free(arguments);
}

static void *memory_at(const void *address, size_t size) {
    void *memory = emu_memory(stand_in_emu, (uint64_t)address, size);
    if (!memory)
        die("a copy reaches outside device memory");
    return memory;
}

static void run(hipStream_t stream, struct work *work) {
    size_t size = work->size;
    if (work->kind == WORK_EVENT)
        ((hipEvent_t)work->target)->time_ns = stream->now_ns;
    else if (work->kind == WORK_SET)
        memset(memory_at(work->target, size), work->value, size);
    else if (work->kind == WORK_LAUNCH)
        run_launch(stream, work);
    else
        memmove(work->kind == WORK_DOWNLOAD ? work->target : memory_at(work->target, size),
                work->kind == WORK_UPLOAD ? work->source : memory_at(work->source, size), size);
}

static int64_t flush_duration(hipStream_t stream) {
    if (stand_in_behaves("slow-clock"))
        return NS_PER_MS / 10;
    return stand_in_behaves("busy") && stream->flushes++ % 2 ? 3 * FLUSH_NS : FLUSH_NS;
}

hipError_t hipStreamSynchronize(hipStream_t stream) {
    for (size_t i = 0; i < stream->length && !stream->failure; i++) {
        struct work *work = &stream->queue[i];
        if (is_own(work, "gather") && !stream->submission_ran && stand_in_behaves("sick"))
            stream->failure = hipErrorLaunchFailure;
        bool flush = is_own(work, "flush_cache");
        int64_t start_ns = clock_now_ns();
        run(stream, work);
        if (work->kind != WORK_EVENT)
            stream->now_ns += flush ? flush_duration(stream) : clock_now_ns() - start_ns;
    }
    stream->length = 0;
    return stream->failure;
}

static hipError_t enqueue(hipStream_t stream, struct work work) {
    if (stream != &the_stream)
        return hipErrorInvalidHandle;
    if (stream->length == QUEUE_LIMIT)
        hipStreamSynchronize(stream);
    stream->queue[stream->length++] = work;
    return stream->failure;
}

hipError_t hipEventCreateWithFlags(hipEvent_t *event, unsigned flags) {
    *event = calloc(1, sizeof **event);
    return *event && flags == hipEventDisableSystemFence ? hipSuccess : hipErrorInvalidValue;
}

hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream) {
    event->time_ns = -1;
    return enqueue(stream, (struct work){.kind = WORK_EVENT, .target = event});
}

hipError_t hipEventElapsedTime(float *milliseconds, hipEvent_t start, hipEvent_t end) {
    *milliseconds = (float)(end->time_ns - start->time_ns) / (float)NS_PER_MS;
    return start->time_ns < 0 || end->time_ns < 0 ? hipErrorNotReady : hipSuccess;
}

hipError_t hipMemsetD8Async(hipDeviceptr_t target, unsigned char value, size_t size,
                            hipStream_t stream) {
    return enqueue(stream,
                   (struct work){.kind = WORK_SET, .target = target, .size = size, .value = value});
}

static hipError_t enqueue_copy(enum work_kind kind, void *target, const void *source, size_t size,
                               hipStream_t stream) {
    return enqueue(stream,
                   (struct work){.kind = kind, .target = target, .source = source, .size = size});
}

hipError_t hipMemcpyDtoDAsync(hipDeviceptr_t target, hipDeviceptr_t source, size_t size,
                              hipStream_t stream) {
    return enqueue_copy(WORK_COPY, target, source, size, stream);
}

/* ROCm 7 made the source const. */
#if HIP_VERSION_MAJOR >= 7
typedef const void *host_source;
#else
typedef void *host_source;
#endif

hipError_t hipMemcpyHtoDAsync(hipDeviceptr_t target, host_source source, size_t size,
                              hipStream_t stream) {
    return enqueue_copy(WORK_UPLOAD, target, source, size, stream);
}

hipError_t hipMemcpyDtoHAsync(void *target, hipDeviceptr_t source, size_t size,
                              hipStream_t stream) {
    return enqueue_copy(WORK_DOWNLOAD, target, source, size, stream);
}

static hipError_t enqueue_launch(hipFunction_t function, struct emu_launch launch, void **arguments,
                                 hipStream_t stream) {
    const struct kernel_info *kernel = function->kernel;
    char *block = function->module->number < 0 ? NULL : calloc(1, kernel->amd.argument_bytes + 1);
    if (!block)
        return hipErrorInvalidHandle;
    for (size_t i = 0; i < kernel->parameter_count; i++) {
        memcpy(block + kernel->parameters[i].offset, arguments[i], kernel->parameters[i].size);
        launch.argument_size = kernel->parameters[i].offset + kernel->parameters[i].size;
    }
    launch.module = function->module->number;
    launch.kernel = kernel->name;
    launch.arguments = block;
    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): the queue owns the block. */
    return enqueue(
        stream, (struct work){
                    .kind = WORK_LAUNCH, .target = block, .function = function, .launch = launch});
}

hipError_t hipModuleLaunchKernel(hipFunction_t function, unsigned grid_x, unsigned grid_y,
                                 unsigned grid_z, unsigned block_x, unsigned block_y,
                                 unsigned block_z, unsigned lds, hipStream_t stream,
                                 void **arguments, void **extra) {
    struct emu_launch launch = {
        .grid = {grid_x, grid_y, grid_z}, .block = {block_x, block_y, block_z}, .dynamic_lds = lds};
    return extra ? hipErrorInvalidValue : enqueue_launch(function, launch, arguments, stream);
}

hipError_t hipModuleLaunchCooperativeKernel(hipFunction_t function, unsigned grid_x,
                                            unsigned grid_y, unsigned grid_z, unsigned block_x,
                                            unsigned block_y, unsigned block_z, unsigned lds,
                                            hipStream_t stream, void **arguments) {
    hipError_t code = hipModuleLaunchKernel(function, grid_x, grid_y, grid_z, block_x, block_y,
                                            block_z, lds, stream, arguments, NULL);
    if (code == hipSuccess)
        stream->queue[stream->length - 1].launch.cooperative = true;
    return code;
}
