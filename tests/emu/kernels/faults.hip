// Kernels with one fault or slow spot each, and their correct twins. Tests find lines by marks.
#include <hip/hip_runtime.h>

#define KERNEL extern "C" __global__ void

KERNEL copy_shifted(const float *in, float *out, int read_shift, int write_shift) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float value = in[i + read_shift]; // global read
    out[i + write_shift] = value;     // global write
}

KERNEL copy_wide(const float4 *in, float4 *out) {
    out[threadIdx.x] = in[threadIdx.x];
}

KERNEL shared_shifted(float *out, int read_shift, int write_shift) {
    __shared__ float tile[64];
    tile[threadIdx.x + write_shift] = threadIdx.x; // shared write
    __syncthreads();
    out[threadIdx.x] = tile[threadIdx.x + read_shift]; // shared read
}

KERNEL local_array(float *out, int count, int index) {
    float values[300];
    for (int i = 0; i < count; i++)
        values[i] = i * threadIdx.x;
    out[threadIdx.x] = values[index + threadIdx.x % 2]; // local read
}

KERNEL reverse_tile(const float *in, float *out, int barrier) {
    __shared__ float tile[64];
    tile[threadIdx.x] = in[threadIdx.x]; // tile write
    if (barrier)
        __syncthreads();
    out[threadIdx.x] = tile[63 - threadIdx.x]; // tile read
}

// The first wave writes and the second reads, so the emulator's order gives the right output.
KERNEL lucky_broadcast(const float *in, float *out) {
    __shared__ float scale;
    if (threadIdx.x == 0)
        scale = in[0]; // lucky write
    __builtin_amdgcn_wave_barrier();
    out[threadIdx.x] = scale; // lucky read
}

KERNEL reuse_tile(const float *in, float *out, int tiles, int barrier) {
    __shared__ float tile[64];
    float sum = 0;
    for (int t = 0; t < tiles; t++) {
        tile[threadIdx.x] = in[t * 64 + threadIdx.x]; // reuse write
        __syncthreads();
        sum += tile[(threadIdx.x + 32) % 64]; // reuse read
        if (barrier)
            __syncthreads();
    }
    out[threadIdx.x] = sum;
}

KERNEL count_in_shared(int *out, int barrier) {
    __shared__ int count;
    if (threadIdx.x == 0)
        count = 0; // counter cleared
    if (barrier)
        __syncthreads();
    atomicAdd(&count, 1); // counter raised
    __syncthreads();
    *out = count;
}

KERNEL add_without_atomic(int *out) {
    if (threadIdx.x == 0)
        *out += blockIdx.x + 1; // unguarded sum
}

KERNEL all_write_the_same(const float *in, float *out) {
    __shared__ float scale;
    scale = in[0];
    __builtin_amdgcn_wave_barrier();
    out[0] = scale;
}

KERNEL interleave_bytes(unsigned char *out) {
    __shared__ unsigned char bytes[128];
    unsigned place = threadIdx.x % 32 * 4 + threadIdx.x / 32;
    bytes[place] = threadIdx.x;
    __syncthreads();
    out[place] = bytes[127 - place];
}

KERNEL lockstep_sum(const float *in, float *out, int count) {
    __shared__ float sums[128];
    unsigned i = threadIdx.x;
    sums[i] = in[i];
    if (i >= count)
        return;
    __syncthreads();
    sums[i] += sums[i + 64];
    __syncthreads();
    if (i >= 32)
        return;
    volatile float *shared = sums;
    for (int step = 32; step > 0; step /= 2)
        shared[i] = shared[i] + shared[i + step];
    if (i == 0)
        *out = shared[0];
}

KERNEL gather(const float *in, float *out, int stride) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i * stride]; // strided read
}

KERNEL shared_strided(float *out, int stride) {
    __shared__ float tile[33 * 32];
    tile[threadIdx.x * stride] = threadIdx.x; // strided write
    __syncthreads();
    out[threadIdx.x] = tile[0];
}

KERNEL __launch_bounds__(1024) spill(const float *in, float *out, int rounds) {
    float values[260];
#pragma unroll
    for (int i = 0; i < 260; i++)
        values[i] = in[i * 32 + threadIdx.x];
    for (int round = 0; round < rounds; round++)
#pragma unroll
        for (int i = 0; i < 260; i++)
            values[i] += values[(i + 1) % 260];
#pragma unroll
    for (int i = 0; i < 260; i++)
        out[i * 32 + threadIdx.x] = values[i];
}

KERNEL call_header(int *out, int index) {
    atomicAdd(&out[index + threadIdx.x], 1); // header call
}

KERNEL spin(volatile int *flag, int spinner, int *out) {
    if (blockIdx.x == spinner)
        while (*flag == 0) // endless wait
            ;
    out[blockIdx.x] = 1;
}

KERNEL work_then_stray(float *out, int rounds, int first_stray) {
    float value = threadIdx.x;
    for (int round = 0; round < rounds; round++) // long loop
        value = value * 0.5f + 1;
    out[blockIdx.x * blockDim.x + threadIdx.x + (blockIdx.x >= first_stray ? 1 << 28 : 0)] = value;
}

KERNEL cube_face(float *out) {
    out[0] = __builtin_amdgcn_cubeid(out[0], out[1], out[2]);
}
