// One thread for each pair.
//
// A thread reads both ends before it writes either, and no other thread touches them, so there is
// no race. The count of threads is rounded up, so that N = 1 still launches a block.
#include <hip/hip_runtime.h>

constexpr int BLOCK = 256;

__global__ void reverse(float *input, int N) {
    int index = blockIdx.x * BLOCK + threadIdx.x;
    if (index >= N / 2)
        return;
    float front = input[index], back = input[N - 1 - index];
    input[index] = back;
    input[N - 1 - index] = front;
}

extern "C" void solve(float *input, int N) {
    int pairs = (N + 1) / 2;
    reverse<<<(pairs + BLOCK - 1) / BLOCK, BLOCK>>>(input, N);
}
