// A two-dimensional grid, with threadIdx.x along the rows.
//
// The lanes of a wave differ in threadIdx.x, so they touch 32 neighbouring floats: one cache line.
// Swap the roles of x and y, and the profile shows many more bytes fetched than asked for.
#include <hip/hip_runtime.h>

constexpr int BLOCK_COLS = 64;
constexpr int BLOCK_ROWS = 4;

__global__ void copy(const float *A, float *B, int N) {
    int col = blockIdx.x * BLOCK_COLS + threadIdx.x, row = blockIdx.y * BLOCK_ROWS + threadIdx.y;
    if (row < N && col < N)
        B[row * N + col] = A[row * N + col];
}

extern "C" void solve(const float *A, float *B, int N) {
    dim3 grid((N + BLOCK_COLS - 1) / BLOCK_COLS, (N + BLOCK_ROWS - 1) / BLOCK_ROWS);
    copy<<<grid, dim3(BLOCK_COLS, BLOCK_ROWS)>>>(A, B, N);
}
