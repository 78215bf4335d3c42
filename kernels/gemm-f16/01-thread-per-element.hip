// One thread for each element of C. A is M x K, B is K x N, and C = alpha AB + beta C.
//
// The matrices are stored as half, but the sum is kept in float. Half has 11 significant bits: at
// 2048, adding 1 no longer changes it. The result is rounded once, at the end.
//
// Next: this uses the vector unit. The matrix unit multiplies halves several times as fast.
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>

constexpr int BLOCK_COLS = 32;
constexpr int BLOCK_ROWS = 8;

__global__ void gemm(const half *A, const half *B, half *C, int M, int N, int K, float alpha,
                     float beta) {
    int col = blockIdx.x * BLOCK_COLS + threadIdx.x;
    int row = blockIdx.y * BLOCK_ROWS + threadIdx.y;
    if (row >= M || col >= N)
        return;
    float sum = 0;
    for (int inner = 0; inner < K; inner++)
        sum += __half2float(A[row * K + inner]) * __half2float(B[inner * N + col]);
    C[row * N + col] = __float2half(alpha * sum + beta * __half2float(C[row * N + col]));
}

extern "C" void solve(const half *A, const half *B, half *C, int M, int N, int K, float alpha,
                      float beta) {
    dim3 grid((N + BLOCK_COLS - 1) / BLOCK_COLS, (M + BLOCK_ROWS - 1) / BLOCK_ROWS);
    gemm<<<grid, dim3(BLOCK_COLS, BLOCK_ROWS)>>>(A, B, C, M, N, K, alpha, beta);
}
