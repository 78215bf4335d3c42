// One thread for each element.
//
// A group shares its scale, so the thread adds up the group with the bare codes, and scales once.
// The block is narrow, because each column of it reads a different row of the weights.
//
// Next: every weight is unpacked M times, and the matrix unit stands idle.
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>

constexpr int BLOCK_COLS = 8;
constexpr int BLOCK_ROWS = 16;

__global__ void multiply(const half *x, const unsigned char *w_q, const half *scales, half *y,
                         int M, int N, int K, int group_size) {
    int col = blockIdx.x * BLOCK_COLS + threadIdx.x, row = blockIdx.y * BLOCK_ROWS + threadIdx.y;
    if (row >= M || col >= N)
        return;
    const half2 *pairs = (const half2 *)(x + row * K);
    const unsigned char *codes = w_q + col * (K / 2);
    int groups = K / group_size;
    float sum = 0;
    for (int group = 0, pair = 0; group < groups; group++) {
        float part = 0;
        for (int end = pair + group_size / 2; pair < end; pair++) {
            float2 values = __half22float2(pairs[pair]);
            part += values.x * ((codes[pair] >> 4) - 8) + values.y * ((codes[pair] & 15) - 8);
        }
        sum += part * __half2float(scales[col * groups + group]);
    }
    y[row * N + col] = __float2half(sum);
}

extern "C" void solve(const half *x, const unsigned char *w_q, const half *scales, half *y, int M,
                      int N, int K, int group_size) {
    dim3 grid((N + BLOCK_COLS - 1) / BLOCK_COLS, (M + BLOCK_ROWS - 1) / BLOCK_ROWS);
    multiply<<<grid, dim3(BLOCK_COLS, BLOCK_ROWS)>>>(x, w_q, scales, y, M, N, K, group_size);
}
