// One thread for each element.
//
// A wave reads 32 neighbouring floats of an input row, and writes them down an output column. The
// read is coalesced, but the write touches 32 cache lines and uses four bytes of each.
//
// Next: swapping the roles of x and y only moves the problem to the read. Both sides need rows.
#include <hip/hip_runtime.h>

constexpr int BLOCK_COLS = 32;
constexpr int BLOCK_ROWS = 8;

__global__ void transpose(const float *input, float *output, int rows, int cols) {
    int col = blockIdx.x * BLOCK_COLS + threadIdx.x;
    int row = blockIdx.y * BLOCK_ROWS + threadIdx.y;
    if (row < rows && col < cols)
        output[col * rows + row] = input[row * cols + col];
}

extern "C" void solve(const float *input, float *output, int rows, int cols) {
    dim3 grid((cols + BLOCK_COLS - 1) / BLOCK_COLS, (rows + BLOCK_ROWS - 1) / BLOCK_ROWS);
    transpose<<<grid, dim3(BLOCK_COLS, BLOCK_ROWS)>>>(input, output, rows, cols);
}
