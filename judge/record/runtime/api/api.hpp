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

} // namespace

/* For waits, which program order meets, and for hints, which change no result. */
#define SUCCEEDS(name, ...)                                                                        \
    cudaError_t name(__VA_ARGS__) {                                                                \
        return cudaSuccess;                                                                        \
    }
