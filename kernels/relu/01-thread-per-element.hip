// One thread for each element.
//
// fmaxf is a single instruction, so the lanes of a wave never part ways. The kernel moves eight
// bytes for each operation, and waits on memory.
//
// Next: four elements to a thread, as in the last kernel of vector-add.
#include <hip/hip_runtime.h>

constexpr int BLOCK = 256;

__global__ void relu(const float *input, float *output, int N) {
    int index = blockIdx.x * BLOCK + threadIdx.x;
    if (index < N)
        output[index] = fmaxf(input[index], 0.0f);
}

extern "C" void solve(const float *input, float *output, int N) {
    relu<<<(N + BLOCK - 1) / BLOCK, BLOCK>>>(input, output, N);
}
