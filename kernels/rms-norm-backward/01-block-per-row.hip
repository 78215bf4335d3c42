// One block for each row, and atomics down the columns.
//
// The block reduces along its row, and then has all that it needs for that row's gradient.
//
// Next: every element costs an atomic, and all the rows queue for the same addresses.
#include <hip/hip_runtime.h>

constexpr int WAVE = 32;
constexpr int BLOCK = 256;

// Every lane gets the sum over its wave.
__device__ float wave_sum(float value) {
    for (int distance = WAVE / 2; distance > 0; distance /= 2)
        value += __shfl_xor(value, distance);
    return value;
}

// Every thread gets the sum over its block.
__device__ float block_sum(float value) {
    __shared__ float wave_sums[BLOCK / WAVE];
    value = wave_sum(value);
    __syncthreads(); // nobody still reads the sums of an earlier call
    if (threadIdx.x % WAVE == 0)
        wave_sums[threadIdx.x / WAVE] = value;
    __syncthreads(); // every wave has written its sum
    float total = 0;
    for (float part : wave_sums)
        total += part;
    return total;
}

__global__ void differentiate(const float *grad_output, const float *input, const float *weight,
                              float *grad_input, float *grad_weight, int C, float eps) {
    const float *x = input + (size_t)blockIdx.x * C, *dy = grad_output + (size_t)blockIdx.x * C;
    float squares = 0, along = 0;
    for (int col = threadIdx.x; col < C; col += BLOCK) {
        float g = dy[col] * weight[col];
        squares += x[col] * x[col];
        along += g * x[col];
    }
    float scale = rsqrtf(block_sum(squares) / C + eps);
    along = block_sum(along) * scale / C;

    for (int col = threadIdx.x; col < C; col += BLOCK) {
        float z = x[col] * scale, g = dy[col] * weight[col];
        grad_input[(size_t)blockIdx.x * C + col] = scale * (g - z * along);
        atomicAdd(&grad_weight[col], dy[col] * z);
    }
}

extern "C" void solve(const float *grad_output, const float *input, const float *weight,
                      float *grad_input, float *grad_weight, int N, int C, float eps) {
    differentiate<<<N, BLOCK>>>(grad_output, input, weight, grad_input, grad_weight, C, eps);
}
