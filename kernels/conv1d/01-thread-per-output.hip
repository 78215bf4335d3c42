// One thread for each output.
//
// The lanes of a wave read neighbouring inputs and the same tap, so the cache serves nearly
// everything.
//
// Next: there is still a load for every multiply, and loads are far slower than multiplies.
#include <hip/hip_runtime.h>

constexpr int BLOCK = 256;

__global__ void convolve(const float *input, const float *kernel, float *output, int outputs,
                         int kernel_size) {
    int index = blockIdx.x * BLOCK + threadIdx.x;
    if (index >= outputs)
        return;
    float sum = 0;
    for (int tap = 0; tap < kernel_size; tap++)
        sum += input[index + tap] * kernel[tap];
    output[index] = sum;
}

extern "C" void solve(const float *input, const float *kernel, float *output, int input_size,
                      int kernel_size) {
    int outputs = input_size - kernel_size + 1;
    convolve<<<(outputs + BLOCK - 1) / BLOCK, BLOCK>>>(input, kernel, output, outputs, kernel_size);
}
