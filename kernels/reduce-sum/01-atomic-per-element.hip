// Every thread adds its element to the output.
//
// A plain `*output += value` would be a race: two threads read the same old total, and one of the
// sums is lost. atomicAdd makes the read and the write one step. The output starts as zero.
//
// Next: atomics on one address take turns, so the whole device works at the pace of one adder.
#include <hip/hip_runtime.h>

constexpr int BLOCK = 256;

__global__ void sum(const float *input, float *output, int N) {
    int index = blockIdx.x * BLOCK + threadIdx.x;
    if (index < N)
        atomicAdd(output, input[index]);
}

extern "C" void solve(const float *input, float *output, int N) {
    sum<<<(N + BLOCK - 1) / BLOCK, BLOCK>>>(input, output, N);
}
