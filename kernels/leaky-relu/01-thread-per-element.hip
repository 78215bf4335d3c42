// One thread for each element.
//
// Both sides of the choice are cheap, so the compiler computes both and selects one, with no
// branch. The slope is a float: a plain 0.01 would drag the product into double precision.
#include <hip/hip_runtime.h>

constexpr int BLOCK = 256;
constexpr float SLOPE = 0.01f;

__global__ void leaky_relu(const float *input, float *output, int N) {
    int index = blockIdx.x * BLOCK + threadIdx.x;
    if (index >= N)
        return;
    float x = input[index];
    output[index] = x > 0 ? x : SLOPE * x;
}

extern "C" void solve(const float *input, float *output, int N) {
    leaky_relu<<<(N + BLOCK - 1) / BLOCK, BLOCK>>>(input, output, N);
}
