// One thread for each cell.
//
// Every cell is read four times, but by threads of the same block or the next, so the cache serves
// three of those reads, and memory sees little more than a copy.
//
// Next: let a thread walk down several rows, and keep its upper neighbour in a register.
#include <hip/hip_runtime.h>

constexpr int BLOCK_COLS = 32;
constexpr int BLOCK_ROWS = 8;

__global__ void relax(const float *input, float *output, int rows, int cols) {
    int col = blockIdx.x * BLOCK_COLS + threadIdx.x, row = blockIdx.y * BLOCK_ROWS + threadIdx.y;
    if (row >= rows || col >= cols)
        return;
    const float *cell = input + row * cols + col;
    bool border = row == 0 || row == rows - 1 || col == 0 || col == cols - 1;
    output[row * cols + col] =
        border ? *cell : 0.25f * (cell[-cols] + cell[cols] + cell[-1] + cell[1]);
}

extern "C" void solve(const float *input, float *output, int rows, int cols) {
    dim3 grid((cols + BLOCK_COLS - 1) / BLOCK_COLS, (rows + BLOCK_ROWS - 1) / BLOCK_ROWS);
    relax<<<grid, dim3(BLOCK_COLS, BLOCK_ROWS)>>>(input, output, rows, cols);
}
