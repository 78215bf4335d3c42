// Unroll the common windows, and give each thread several.
//
// A loop of unknown length waits for each load before it asks for the next. With the size as a
// template argument, all the loads of a thread's four windows are in flight together. Clamping a
// position to the image only repeats a cell of the same window, so no load needs a guard.
#include <hip/hip_runtime.h>

constexpr int BLOCK_COLS = 32;
constexpr int BLOCK_ROWS = 8;
constexpr int OWNED = 4; // windows, one under the other

struct Window {
    int size, stride, padding;
};

// A SIZE of 0 stands for any size.
template <int SIZE>
__global__ void pool(const float *__restrict__ input, float *__restrict__ output, int H, int W,
                     int rows, int cols, Window window) {
    int col = blockIdx.x * BLOCK_COLS + threadIdx.x;
    int first_row = (blockIdx.y * BLOCK_ROWS + threadIdx.y) * OWNED;
    if (first_row >= rows || col >= cols)
        return;
    const float *plane = input + (size_t)blockIdx.z * H * W;
    int size = SIZE ? SIZE : window.size, left = col * window.stride - window.padding;
    float best[OWNED];
#pragma unroll
    for (int i = 0; i < OWNED; i++) {
        int top = (first_row + i) * window.stride - window.padding;
        best[i] = -INFINITY;
        for (int y = 0; y < size; y++)
            for (int x = 0; x < size; x++)
                best[i] = fmaxf(
                    best[i], plane[min(max(top + y, 0), H - 1) * W + min(max(left + x, 0), W - 1)]);
    }
#pragma unroll
    for (int i = 0; i < OWNED; i++)
        if (first_row + i < rows)
            output[((size_t)blockIdx.z * rows + first_row + i) * cols + col] = best[i];
}

extern "C" void solve(const float *input, float *output, int N, int C, int H, int W,
                      int kernel_size, int stride, int padding) {
    int rows = (H + 2 * padding - kernel_size) / stride + 1;
    int cols = (W + 2 * padding - kernel_size) / stride + 1;
    int tile_rows = BLOCK_ROWS * OWNED;
    dim3 grid((cols + BLOCK_COLS - 1) / BLOCK_COLS, (rows + tile_rows - 1) / tile_rows, N * C);
    auto kernel = kernel_size == 2 ? pool<2> : kernel_size == 3 ? pool<3> : pool<0>;
    kernel<<<grid, dim3(BLOCK_COLS, BLOCK_ROWS)>>>(input, output, H, W, rows, cols,
                                                   Window{kernel_size, stride, padding});
}
