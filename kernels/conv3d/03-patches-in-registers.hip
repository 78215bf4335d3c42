// A patch of outputs for each thread, eight rows by four planes.
//
// The columns were still limited by the caches, since every input plane was fetched for each plane
// of the filter. Reuse in a second direction makes 96 loads feed 800 multiply-adds. In the model
// that is 1.2 times as fast.
#include <hip/hip_runtime.h>

constexpr int BLOCK = 128;
constexpr int TALL = 8;
constexpr int DEEP = 4;

struct Extent {
    int depth, rows, cols;
};

__host__ __device__ constexpr int parts(int count, int size) {
    return (count + size - 1) / size;
}

// The filter is padded with zeros to PLANES by ROWS. Places beyond the input repeat its edge, and
// meet only those zeros or outputs that are dropped.
template <int PLANES, int ROWS>
__global__ void __launch_bounds__(BLOCK, 4) // or nvcc keeps every address in a register
    convolve(const float *__restrict__ input, const float *__restrict__ kernel, float *output,
             Extent in, Extent filter, Extent out) {
    int left = blockIdx.x * BLOCK, top = blockIdx.y * TALL, front = blockIdx.z * DEEP;
    if (left + (int)threadIdx.x >= out.cols)
        return;
    float sums[DEEP][TALL] = {};
#pragma unroll 1
    for (int j = 0; j < filter.cols; j++) {
        float weights[PLANES][ROWS];
#pragma unroll
        for (int tap = 0; tap < PLANES * ROWS; tap++) {
            int h = tap / ROWS, i = tap % ROWS;
            float weight =
                kernel[(min(h, filter.depth - 1) * filter.rows + min(i, filter.rows - 1)) *
                           filter.cols +
                       j];
            weights[h][i] = h < filter.depth && i < filter.rows ? weight : 0;
        }
#pragma unroll
        for (int z = 0; z < DEEP + PLANES - 1; z++) {
            const float *plane =
                input + min(front + z, in.depth - 1) * in.rows * in.cols + left + j;
            float values[TALL + ROWS - 1];
#pragma unroll
            for (int y = 0; y < TALL + ROWS - 1; y++)
                values[y] = (plane + min(top + y, in.rows - 1) * in.cols)[threadIdx.x];
#pragma unroll
            for (int tap = 0; tap < PLANES * ROWS; tap++) {
                int h = tap / ROWS, i = tap % ROWS;
                if (z - h < 0 || z - h >= DEEP)
                    continue;
#pragma unroll
                for (int y = 0; y < TALL; y++)
                    sums[z - h][y] += values[y + i] * weights[h][i];
            }
        }
    }
#pragma unroll
    for (int index = 0; index < DEEP * TALL; index++) {
        int z = index / TALL, y = index % TALL;
        if (front + z < out.depth && top + y < out.rows)
            output[((front + z) * out.rows + top + y) * out.cols + left + threadIdx.x] = sums[z][y];
    }
}

extern "C" void solve(const float *input, const float *kernel, float *output, int input_depth,
                      int input_rows, int input_cols, int kernel_depth, int kernel_rows,
                      int kernel_cols) {
    Extent in = {input_depth, input_rows, input_cols},
           filter = {kernel_depth, kernel_rows, kernel_cols};
    Extent out = {in.depth - filter.depth + 1, in.rows - filter.rows + 1,
                  in.cols - filter.cols + 1};
    auto shallow = filter.rows <= 3 ? convolve<3, 3> : convolve<3, 5>;
    auto deep = filter.rows <= 3 ? convolve<5, 3> : convolve<5, 5>;
    auto sized = filter.depth <= 3 ? shallow : deep;
    dim3 grid(parts(out.cols, BLOCK), parts(out.rows, TALL), parts(out.depth, DEEP));
    sized<<<grid, BLOCK>>>(input, kernel, output, in, filter, out);
}
