// One thread for each row, in three passes: the maximum, the sum, the outputs.
//
// expf overflows above 88. Subtracting the row's maximum from every logit leaves the softmax as it
// is, and puts every exponential between 0 and 1.
//
// Next: the lanes of a wave are a whole row apart, so no access is coalesced, and a few thousand
// threads leave most of the device idle.
#include <hip/hip_runtime.h>

constexpr int BLOCK = 64;

__global__ void softmax(const float *input, float *output, int rows, int cols) {
    int row = blockIdx.x * BLOCK + threadIdx.x;
    if (row >= rows)
        return;
    input += (size_t)row * cols;
    output += (size_t)row * cols;

    float maximum = -INFINITY;
    for (int col = 0; col < cols; col++)
        maximum = fmaxf(maximum, input[col]);
    float sum = 0;
    for (int col = 0; col < cols; col++)
        sum += expf(input[col] - maximum);
    for (int col = 0; col < cols; col++)
        output[col] = expf(input[col] - maximum) / sum;
}

extern "C" void solve(const float *input, float *output, int rows, int cols) {
    softmax<<<(rows + BLOCK - 1) / BLOCK, BLOCK>>>(input, output, rows, cols);
}
