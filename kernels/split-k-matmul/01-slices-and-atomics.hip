// Cut K into slices.
//
// A thread computes one element's share of one slice, and adds it to C with an atomic. That turns a
// thousand threads into millions.
//
// Next: two loads for every multiply-add, though every input is needed 32 times.
#include <hip/hip_runtime.h>

constexpr int BLOCK = 256;
constexpr int SLICE = 1024;

__global__ void multiply(const float *A, const float *B, float *C, int M, int N, int K) {
    int index = blockIdx.x * BLOCK + threadIdx.x;
    if (index >= M * N)
        return;
    int row = index / N, col = index % N, start = blockIdx.y * SLICE;
    float sum = 0;
    for (int k = start; k < min(start + SLICE, K); k++)
        sum += A[row * K + k] * B[k * N + col];
    atomicAdd(&C[index], sum);
}

extern "C" void solve(const float *A, const float *B, float *C, int M, int N, int K) {
    dim3 grid((M * N + BLOCK - 1) / BLOCK, (K + SLICE - 1) / SLICE);
    multiply<<<grid, BLOCK>>>(A, B, C, M, N, K);
}
