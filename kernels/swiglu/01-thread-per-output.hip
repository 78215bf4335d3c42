// One thread for each output.
//
// The gate and the value come from two places, but each is read by neighbouring threads, so both
// loads coalesce. The activated gate never leaves its register.
#include <hip/hip_runtime.h>

constexpr int BLOCK = 256;

__global__ void swiglu(const float *input, float *output, int outputs) {
    int index = blockIdx.x * BLOCK + threadIdx.x;
    if (index >= outputs)
        return;
    float gate = input[index], value = input[outputs + index];
    output[index] = __fdividef(gate, 1 + __expf(-gate)) * value;
}

extern "C" void solve(const float *input, float *output, int N) {
    int outputs = N / 2;
    swiglu<<<(outputs + BLOCK - 1) / BLOCK, BLOCK>>>(input, output, outputs);
}
