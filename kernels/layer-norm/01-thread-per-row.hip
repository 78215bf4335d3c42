// One thread for each row, in three passes: the mean, the variance, the outputs.
//
// The variance is the mean of the squared distances from the mean. The one-pass formula
// mean(x^2) - mean(x)^2 is equal on paper, but when the mean is large it subtracts two nearly equal
// numbers, and what remains is rounding error.
//
// Next: the lanes of a wave are a whole row apart, so no access is coalesced, and a few thousand
// threads leave most of the device idle.
#include <hip/hip_runtime.h>

constexpr int BLOCK = 64;

__global__ void normalize(const float *input, const float *weight, const float *bias, float *output,
                          int N, int C, float eps) {
    int row = blockIdx.x * BLOCK + threadIdx.x;
    if (row >= N)
        return;
    input += (size_t)row * C;
    output += (size_t)row * C;

    float sum = 0;
    for (int col = 0; col < C; col++)
        sum += input[col];
    float mean = sum / C;
    float squares = 0;
    for (int col = 0; col < C; col++)
        squares += (input[col] - mean) * (input[col] - mean);
    float scale = rsqrtf(squares / C + eps);
    for (int col = 0; col < C; col++)
        output[col] = (input[col] - mean) * scale * weight[col] + bias[col];
}

extern "C" void solve(const float *input, const float *weight, const float *bias, float *output,
                      int N, int C, float eps) {
    normalize<<<(N + BLOCK - 1) / BLOCK, BLOCK>>>(input, weight, bias, output, N, C, eps);
}
