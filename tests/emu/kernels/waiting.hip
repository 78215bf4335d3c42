// Correct kernels whose waves and blocks wait for each other without a kernel boundary.
#include <hip/hip_cooperative_groups.h>
#include <hip/hip_runtime.h>

#define KERNEL extern "C" __global__ void

// Each block adds to the total of the one before it, or of the one after.
KERNEL chain(int *flags, int *totals, int step) {
    int block = blockIdx.x, other = block + step, total = 0;
    if (threadIdx.x != 0)
        return;
    if (other >= 0 && other < gridDim.x) {
        while (atomicAdd(&flags[other], 0) == 0)
            ;
        __threadfence();
        total = totals[other];
    }
    totals[block] = total + block;
    __threadfence();
    atomicExch(&flags[block], 1);
}

KERNEL last_block_sums(int *tickets, int *parts, int *out) {
    __shared__ bool is_last;
    if (threadIdx.x == 0) {
        parts[blockIdx.x] = blockIdx.x;
        __threadfence();
        is_last = atomicAdd(tickets, 1) == gridDim.x - 1;
    }
    __syncthreads();
    for (int i = threadIdx.x; is_last && i < gridDim.x; i += blockDim.x)
        atomicAdd(out, parts[i]);
}

KERNEL add_under_lock(int *lock, int *out) {
    if (threadIdx.x % 32 != 0)
        return;
    while (atomicCAS(lock, 0, 1) != 0)
        ;
    __threadfence();
    *out += 1;
    __threadfence();
    atomicExch(lock, 0);
}

KERNEL maximum_by_swapping(const float *in, float *out) {
    float value = in[blockIdx.x * blockDim.x + threadIdx.x];
    int old = *(int *)out, seen;
    do {
        seen = old;
        old = atomicCAS((int *)out, seen, __float_as_int(fmaxf(value, __int_as_float(seen))));
    } while (old != seen);
}

// The waves take turns from last to first, and hand a value on through shared memory.
KERNEL relay(int *out, int uses_volatile) {
    __shared__ int turn, value;
    int wave = threadIdx.x / 32;
    if (threadIdx.x == 0) {
        turn = blockDim.x / 32 - 1;
        value = 0;
    }
    __syncthreads();
    if (uses_volatile) {
        while (*(volatile int *)&turn != wave)
            ;
        __threadfence_block();
    } else {
        while (__hip_atomic_load(&turn, __ATOMIC_ACQUIRE, __HIP_MEMORY_SCOPE_WORKGROUP) != wave)
            ;
    }
    out[wave] = value = value * 10 + wave;
    __hip_atomic_store(&turn, wave - 1, __ATOMIC_RELEASE, __HIP_MEMORY_SCOPE_WORKGROUP);
}

KERNEL rotate_grid(int *values, int rounds) {
    cooperative_groups::grid_group grid = cooperative_groups::this_grid();
    int i = blockIdx.x * blockDim.x + threadIdx.x, count = gridDim.x * blockDim.x;
    for (int round = 0; round < rounds; round++) {
        int next = values[(i + 65) % count];
        grid.sync();
        values[i] = next;
        grid.sync();
    }
}
