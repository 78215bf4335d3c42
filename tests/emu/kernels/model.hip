// The kernels that the time model is held to, and that the benchmark runs.
#include <hip/hip_runtime.h>

#define KERNEL extern "C" __global__ void

constexpr int TILE = 16;

KERNEL vector_add(const float *a, const float *b, float *c, int size) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < size)
        c[i] = a[i] + b[i]; // the sum
}

KERNEL naive_matmul(const float *a, const float *b, float *c, int size) {
    int row = blockIdx.y * TILE + threadIdx.y, column = blockIdx.x * TILE + threadIdx.x;
    float sum = 0;
    for (int k = 0; k < size; k++)
        sum += a[row * size + k] * b[k * size + column];
    c[row * size + column] = sum;
}

KERNEL tiled_matmul(const float *a, const float *b, float *c, int size) {
    __shared__ float a_tile[TILE][TILE], b_tile[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * TILE + y,
        column = blockIdx.x * TILE + x;
    float sum = 0;
    for (int start = 0; start < size; start += TILE) {
        a_tile[y][x] = row < size && start + x < size ? a[row * size + start + x] : 0;
        b_tile[y][x] = column < size && start + y < size ? b[(start + y) * size + column] : 0;
        __syncthreads();
        for (int k = 0; k < TILE; k++)
            sum += a_tile[y][k] * b_tile[k][x];
        __syncthreads();
    }
    if (row < size && column < size)
        c[row * size + column] = sum;
}

KERNEL sum_by_atomics(const float *in, float *out) {
    atomicAdd(&out[threadIdx.x % 4], in[blockIdx.x * blockDim.x + threadIdx.x] / 3);
}
