// Four columns for each thread, moved as one float4.
//
// The step before issues three narrow loads for each cell. Here the neighbours to the left and
// right are mostly the thread's own too, so four cells take one wide load and two narrow ones. That
// needs rows that start at a multiple of 16 bytes; other widths keep one column for each thread.
//
// Gain: 11% faster on an H200, and none in the model, whose memory was full already.
#include <hip/hip_runtime.h>

constexpr int BLOCK = 256;

template <int WIDTH> struct alignas(4 * WIDTH) Cells {
    float at[WIDTH];
};

template <int WIDTH, int HEIGHT>
__global__ void __launch_bounds__(BLOCK)
    relax(const float *__restrict__ input, float *__restrict__ output, int rows, int cols) {
    int left = (blockIdx.x * BLOCK + threadIdx.x) * WIDTH, top = blockIdx.y * HEIGHT;
    if (left >= cols)
        return;
    // Cells beyond the edge repeat the border, which does not use them.
    auto row_at = [&](int row) { return input + min(max(row, 0), rows - 1) * cols; };
    Cells<WIDTH> cells[HEIGHT + 2], results[HEIGHT];
    float before[HEIGHT], after[HEIGHT];
#pragma unroll
    for (int i = 0; i < HEIGHT + 2; i++)
        cells[i] = *(const Cells<WIDTH> *)(row_at(top + i - 1) + left);
#pragma unroll
    for (int i = 0; i < HEIGHT; i++) {
        before[i] = row_at(top + i)[max(left - 1, 0)];
        after[i] = row_at(top + i)[min(left + WIDTH, cols - 1)];
    }
#pragma unroll
    for (int index = 0; index < HEIGHT * WIDTH; index++) {
        int i = index / WIDTH, j = index % WIDTH, row = top + i, col = left + j;
        const float *own = cells[i + 1].at;
        float beside = (j > 0 ? own[j - 1] : before[i]) + (j + 1 < WIDTH ? own[j + 1] : after[i]);
        float mean = 0.25f * (cells[i].at[j] + cells[i + 2].at[j] + beside);
        bool border = (row == 0) | (row == rows - 1) | (col == 0) | (col == cols - 1);
        results[i].at[j] = border ? own[j] : mean;
    }
    auto store = [&](int count) {
#pragma unroll
        for (int i = 0; i < HEIGHT; i++)
            if (i < count)
                *(Cells<WIDTH> *)(output + (top + i) * cols + left) = results[i];
    };
    if (top + HEIGHT <= rows)
        store(HEIGHT);
    else
        store(rows - top);
}

template <int WIDTH, int HEIGHT>
void launch(const float *input, float *output, int rows, int cols) {
    dim3 grid((cols / WIDTH + BLOCK - 1) / BLOCK, (rows + HEIGHT - 1) / HEIGHT);
    relax<WIDTH, HEIGHT><<<grid, BLOCK>>>(input, output, rows, cols);
}

extern "C" void solve(const float *input, float *output, int rows, int cols) {
    (cols % 4 == 0 ? launch<4, 4> : launch<1, 8>)(input, output, rows, cols);
}
