/*
 * The HIP and CUDA runtime APIs, as a submission's host side calls them, on top of record.h.
 *
 * They are written once, in CUDA's spellings, and built against each vendor's real headers when a
 * toolchain is prepared, so the compiler checks every signature, struct and constant. There is one
 * stream in effect: streams and events collapse into program order.
 */
#pragma once

#ifdef __HIP_PLATFORM_AMD__
#include <hip/hip_runtime_api.h>

#include "names.h"
#else
#include <cuda_runtime_api.h>
#endif

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <map>
#include <memory>
#include <new>
#include <vector>

#include "record.h"
#include "target.h"

/* These are linked with the submission, whose names must not meet them. */
namespace {

constexpr int block_thread_limit = 1024;
constexpr int resident_block_limit = 32;

cudaError_t last_error = cudaSuccess;
size_t stack_bytes = STACK_USUAL_BYTES;

cudaError_t succeed_if(bool valid) {
    if (!valid)
        last_error = cudaErrorInvalidValue;
    return valid ? cudaSuccess : cudaErrorInvalidValue;
}

template <typename Place, typename Value> cudaError_t answer(Place *place, Value value) {
    if (place)
        *place = (Place)value;
    return succeed_if(place);
}

size_t round_up(size_t value, size_t unit) {
    return (value + unit - 1) / unit * unit;
}

using step = std::function<cudaError_t()>;
using graph = std::vector<step>;

/* The streams that are being captured, and the events that were recorded on them. */
std::map<const void *, std::shared_ptr<graph>> &captures() {
    static std::map<const void *, std::shared_ptr<graph>> all;
    return all;
}

std::shared_ptr<graph> capture_of(const void *handle) {
    auto found = captures().find(handle);
    return found == captures().end() ? nullptr : found->second;
}

/* Does the work now, or keeps it if the stream is being captured. */
cudaError_t enqueue(cudaStream_t stream, step work) {
    if (!capture_of(stream))
        return work();
    capture_of(stream)->push_back(std::move(work));
    return cudaSuccess;
}

struct record_launch describe_launch(const void *kernel, dim3 grid, dim3 block, void **arguments,
                                     size_t dynamic_lds, bool cooperative, uint32_t line = 0) {
    return {kernel,
            {grid.x, grid.y, grid.z},
            {block.x, block.y, block.z},
            dynamic_lds,
            stack_bytes,
            arguments,
            line ? line : record_line(),
            cooperative};
}

/* The launch as a step of a graph, with the values that its arguments have now. */
step later(struct record_launch launch) {
    std::vector<std::vector<char>> values;
    for (size_t size; record_parameter_size(launch.kernel, values.size(), &size);) {
        const char *value = (const char *)launch.arguments[values.size()];
        values.emplace_back(value, value + size);
    }
    return [launch, values]() mutable {
        std::vector<void *> arguments;
        for (std::vector<char> &value : values)
            arguments.push_back(value.data());
        launch.arguments = arguments.data();
        record_launch(&launch);
        return cudaSuccess;
    };
}

} // namespace

/* For waits, which program order meets, and for hints, which change no result. */
#define SUCCEEDS(name, ...)                                                                        \
    cudaError_t name(__VA_ARGS__) {                                                                \
        return cudaSuccess;                                                                        \
    }
