// One thread for each pair of features.
//
// The two outputs of a pair need the same two elements of Q, so one thread loads those once and
// writes both. It has six loads in flight, which is plenty to fill the bus.
#include <hip/hip_runtime.h>

constexpr int BLOCK = 256;

__global__ void rotate(const float *Q, const float *cos, const float *sin, float *output, int pairs,
                       int half_width) {
    int index = blockIdx.x * BLOCK + threadIdx.x;
    if (index >= pairs)
        return;
    int low = index + index / half_width * half_width, high = low + half_width;
    float first = Q[low] * cos[low] - Q[high] * sin[low];
    float second = Q[high] * cos[high] + Q[low] * sin[high];
    output[low] = first;
    output[high] = second;
}

extern "C" void solve(float *Q, float *cos, float *sin, float *output, int M, int D) {
    int pairs = M * (D / 2);
    rotate<<<(pairs + BLOCK - 1) / BLOCK, BLOCK>>>(Q, cos, sin, output, pairs, D / 2);
}
