// printf, assert, variables and calls: what a kernel needs of the runtime round it.
#include <cassert>
#include <hip/hip_runtime.h>

#define KERNEL extern "C" __global__ void

KERNEL print(const float *in) {
    printf("%u.%u: %5.2f %-4d|%lld %#x %c %s %*d%%\n", blockIdx.x, threadIdx.x, in[threadIdx.x], -7,
           -1LL << 40, 255, 'w', "a string longer than one packet can hold, with room to spare", 3,
           5);
}

KERNEL insist(const float *in) {
    assert(in[threadIdx.x] < 5); // assertion
}

__constant__ int weights[4] = {1, 2, 3, 4};
__device__ int counters[2] = {10, 20};
__device__ int *second_counter = &counters[1];

KERNEL use_variables(int *out) {
    out[threadIdx.x] = weights[threadIdx.x] * *second_counter;
    atomicAdd(&counters[0], 1);
}

KERNEL tell_shape(int *out) {
    extern __shared__ int dynamic[];
    int threads = blockDim.x * blockDim.y * blockDim.z;
    int thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    int block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    dynamic[thread] = block * threads + thread;
    __syncthreads();
    out[block * threads + threads - 1 - thread] = dynamic[threads - 1 - thread] + gridDim.z * 1000;
}

__device__ __noinline__ int fibonacci(int n) {
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

// It cannot know which memory it is given, so it uses flat addresses.
__device__ __noinline__ int negate_through(int *place, int value) {
    *(volatile int *)place = -value;
    return *(volatile int *)place;
}

KERNEL call_functions(int *out) {
    __shared__ int shared[32];
    int local = 0, i = threadIdx.x;
    int *places[] = {&local, &shared[i], &out[i]};
    out[i] = negate_through(places[i % 3], fibonacci(i % 12));
}
