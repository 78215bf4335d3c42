// One thread for each window.
//
// The grid's three dimensions give column, row and plane, so the kernel needs no division. The
// window is clipped to the image first, which leaves the loops with no test inside.
//
// Next: with the window's size known at compile time, the loops unroll and their loads overlap.
#include <hip/hip_runtime.h>

constexpr int BLOCK_COLS = 32;
constexpr int BLOCK_ROWS = 8;

struct Window {
    int size, stride, padding;

    int count_along(int length) const {
        return (length + 2 * padding - size) / stride + 1;
    }
};

__global__ void pool(const float *input, float *output, int H, int W, int rows, int cols,
                     Window window) {
    int col = blockIdx.x * BLOCK_COLS + threadIdx.x, row = blockIdx.y * BLOCK_ROWS + threadIdx.y;
    if (row >= rows || col >= cols)
        return;
    const float *plane = input + (size_t)blockIdx.z * H * W;
    int top = row * window.stride - window.padding, left = col * window.stride - window.padding;
    float best = -INFINITY;
    for (int y = max(top, 0); y < min(top + window.size, H); y++)
        for (int x = max(left, 0); x < min(left + window.size, W); x++)
            best = fmaxf(best, plane[y * W + x]);
    output[((size_t)blockIdx.z * rows + row) * cols + col] = best;
}

extern "C" void solve(const float *input, float *output, int N, int C, int H, int W,
                      int kernel_size, int stride, int padding) {
    Window window = {kernel_size, stride, padding};
    int rows = window.count_along(H), cols = window.count_along(W);
    dim3 grid((cols + BLOCK_COLS - 1) / BLOCK_COLS, (rows + BLOCK_ROWS - 1) / BLOCK_ROWS, N * C);
    pool<<<grid, dim3(BLOCK_COLS, BLOCK_ROWS)>>>(input, output, H, W, rows, cols, window);
}
