// One thread for each element, with the epilogue in the same thread.
//
// The sum stays a float through the bias and GELU, and is rounded once. The block is narrow,
// because each column of it reads a different row of the weights.
//
// Next: the product takes all the time, and the matrix unit stands idle.
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>

constexpr int BLOCK_COLS = 8;
constexpr int BLOCK_ROWS = 16;

// (1 + tanh t) / 2 is 1 / (1 + exp(-2t)), which takes one fast exponential.
__device__ float gelu(float z) {
    float t = 0.7978845608f * (z + 0.044715f * z * z * z);
    return __fdividef(z, 1 + __expf(-2 * t));
}

__global__ void multiply(const half *x, const half *weight, const half *bias, half *y, int M, int N,
                         int K) {
    int col = blockIdx.x * BLOCK_COLS + threadIdx.x, row = blockIdx.y * BLOCK_ROWS + threadIdx.y;
    if (row >= M || col >= N)
        return;
    float sum = 0;
#pragma unroll 8
    for (int k = 0; k < K; k++)
        sum += __half2float(x[row * K + k]) * __half2float(weight[col * K + k]);
    y[row * N + col] = __float2half(gelu(sum + __half2float(bias[col])));
}

extern "C" void solve(const half *x, const half *weight, const half *bias, half *y, int M, int N,
                      int K) {
    dim3 grid((N + BLOCK_COLS - 1) / BLOCK_COLS, (M + BLOCK_ROWS - 1) / BLOCK_ROWS);
    multiply<<<grid, dim3(BLOCK_COLS, BLOCK_ROWS)>>>(x, weight, bias, y, M, N, K);
}
