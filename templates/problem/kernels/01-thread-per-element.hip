// One thread for each element. Neighbouring threads touch neighbouring floats, so loads coalesce.
#include <hip/hip_runtime.h>

constexpr int BLOCK = 256;

__global__ void scale_and_add(const float *x, const float *y, float *output, float alpha, int N) {
    int index = blockIdx.x * BLOCK + threadIdx.x;
    if (index < N)
        output[index] = alpha * x[index] + y[index];
}

extern "C" void solve(const float *x, const float *y, float *output, float alpha, int N) {
    scale_and_add<<<(N + BLOCK - 1) / BLOCK, BLOCK>>>(x, y, output, alpha, N);
}
