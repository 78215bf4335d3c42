// One thread for each output.
//
// Neighbouring threads read overlapping windows, so the cache serves nearly everything.
//
// Next: there is still a load for every multiply.
#include <hip/hip_runtime.h>

constexpr int BLOCK_COLS = 32;
constexpr int BLOCK_ROWS = 8;

__global__ void convolve(const float *input, const float *kernel, float *output, int input_rows,
                         int input_cols, int kernel_rows, int kernel_cols) {
    int rows = input_rows - kernel_rows + 1, cols = input_cols - kernel_cols + 1;
    int col = blockIdx.x * BLOCK_COLS + threadIdx.x, row = blockIdx.y * BLOCK_ROWS + threadIdx.y;
    if (row >= rows || col >= cols)
        return;
    float sum = 0;
    for (int i = 0; i < kernel_rows; i++)
        for (int j = 0; j < kernel_cols; j++)
            sum += input[(row + i) * input_cols + col + j] * kernel[i * kernel_cols + j];
    output[row * cols + col] = sum;
}

extern "C" void solve(const float *input, const float *kernel, float *output, int input_rows,
                      int input_cols, int kernel_rows, int kernel_cols) {
    int rows = input_rows - kernel_rows + 1, cols = input_cols - kernel_cols + 1;
    dim3 grid((cols + BLOCK_COLS - 1) / BLOCK_COLS, (rows + BLOCK_ROWS - 1) / BLOCK_ROWS);
    convolve<<<grid, dim3(BLOCK_COLS, BLOCK_ROWS)>>>(input, kernel, output, input_rows, input_cols,
                                                     kernel_rows, kernel_cols);
}
