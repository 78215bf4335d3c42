// One thread for each element of C. A is M x N, B is N x K and C is M x K.
//
// threadIdx.x runs along a row of C. A wave then reads one element of A, the same for all its
// lanes, and 32 neighbouring elements of B. With x and y swapped, the result would be the same and
// every load of A would touch 32 cache lines.
//
// Next: two loads feed each multiply-add, and the threads of a block all load the same numbers.
#include <hip/hip_runtime.h>

constexpr int BLOCK_COLS = 32;
constexpr int BLOCK_ROWS = 8;

__global__ void multiply(const float *A, const float *B, float *C, int M, int N, int K) {
    int col = blockIdx.x * BLOCK_COLS + threadIdx.x;
    int row = blockIdx.y * BLOCK_ROWS + threadIdx.y;
    if (row >= M || col >= K)
        return;
    float sum = 0;
    for (int inner = 0; inner < N; inner++)
        sum += A[row * N + inner] * B[inner * K + col];
    C[row * K + col] = sum;
}

extern "C" void solve(const float *A, const float *B, float *C, int M, int N, int K) {
    dim3 grid((K + BLOCK_COLS - 1) / BLOCK_COLS, (M + BLOCK_ROWS - 1) / BLOCK_ROWS);
    multiply<<<grid, dim3(BLOCK_COLS, BLOCK_ROWS)>>>(A, B, C, M, N, K);
}
