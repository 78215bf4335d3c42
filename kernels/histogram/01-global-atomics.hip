// Every thread counts its value straight into the output.
//
// Many threads want the same bin at the same time, so the increment has to be atomic. The histogram
// starts as zeros.
//
// Next: the whole device queues at a few cache lines, and the more so when the values are skewed.
#include <hip/hip_runtime.h>

constexpr int BLOCK = 256;

__global__ void count(const int *input, int *histogram, int N) {
    int index = blockIdx.x * BLOCK + threadIdx.x;
    if (index < N)
        atomicAdd(&histogram[input[index]], 1);
}

extern "C" void solve(const int *input, int *histogram, int N, int num_bins) {
    count<<<(N + BLOCK - 1) / BLOCK, BLOCK>>>(input, histogram, N);
}
