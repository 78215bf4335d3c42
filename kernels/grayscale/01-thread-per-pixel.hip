// One thread for each pixel.
//
// A thread's three floats lie side by side, and a wave's 96 fill three cache lines, so nothing that
// is fetched goes unused.
#include <hip/hip_runtime.h>

constexpr int BLOCK = 256;

__global__ void to_gray(const float *input, float *output, int count) {
    int index = blockIdx.x * BLOCK + threadIdx.x;
    if (index >= count)
        return;
    const float *pixel = input + 3 * index;
    output[index] = 0.299f * pixel[0] + 0.587f * pixel[1] + 0.114f * pixel[2];
}

extern "C" void solve(const float *input, float *output, int width, int height) {
    int count = width * height;
    to_gray<<<(count + BLOCK - 1) / BLOCK, BLOCK>>>(input, output, count);
}
