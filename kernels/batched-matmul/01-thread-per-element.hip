// One thread for each element, and blockIdx.z for the batch.
//
// Once the pointers are moved to their own matrices, this is the first kernel of matmul.
//
// Next: two loads for every multiply-add.
#include <hip/hip_runtime.h>

constexpr int BLOCK_COLS = 32;
constexpr int BLOCK_ROWS = 8;

__global__ void multiply(const float *A, const float *B, float *C, int M, int N, int K) {
    A += (size_t)blockIdx.z * M * K;
    B += (size_t)blockIdx.z * K * N;
    C += (size_t)blockIdx.z * M * N;
    int col = blockIdx.x * BLOCK_COLS + threadIdx.x, row = blockIdx.y * BLOCK_ROWS + threadIdx.y;
    if (row >= M || col >= N)
        return;
    float sum = 0;
    for (int k = 0; k < K; k++)
        sum += A[row * K + k] * B[k * N + col];
    C[row * N + col] = sum;
}

extern "C" void solve(const float *A, const float *B, float *C, int BATCH, int M, int N, int K) {
    dim3 grid((N + BLOCK_COLS - 1) / BLOCK_COLS, (M + BLOCK_ROWS - 1) / BLOCK_ROWS, BATCH);
    multiply<<<grid, dim3(BLOCK_COLS, BLOCK_ROWS)>>>(A, B, C, M, N, K);
}
