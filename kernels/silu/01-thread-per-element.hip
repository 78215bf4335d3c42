// One thread for each element.
//
// For very negative x the exponential overflows to infinity, and the quotient is zero, as it should
// be. The arithmetic of one wave runs while others wait for memory, so this takes about as long as
// a copy.
#include <hip/hip_runtime.h>

constexpr int BLOCK = 256;

__global__ void silu(const float *input, float *output, int N) {
    int index = blockIdx.x * BLOCK + threadIdx.x;
    if (index >= N)
        return;
    float x = input[index];
    output[index] = __fdividef(x, 1.0f + __expf(-x));
}

extern "C" void solve(const float *input, float *output, int N) {
    silu<<<(N + BLOCK - 1) / BLOCK, BLOCK>>>(input, output, N);
}
