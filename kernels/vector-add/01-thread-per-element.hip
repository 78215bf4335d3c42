// One thread for each element.
//
// There is one addition for every twelve bytes moved, so memory sets the pace. Neighbouring threads
// touch neighbouring floats, which lets a wave's 32 accesses merge into a few cache lines: they are
// coalesced. The grid is rounded up, so the last block's spare threads must do nothing.
//
// Next: each thread has only eight bytes on their way, too few to keep the memory bus full.
#include <hip/hip_runtime.h>

constexpr int BLOCK = 256;

__global__ void add(const float *A, const float *B, float *C, int N) {
    int index = blockIdx.x * BLOCK + threadIdx.x;
    if (index < N)
        C[index] = A[index] + B[index];
}

extern "C" void solve(const float *A, const float *B, float *C, int N) {
    add<<<(N + BLOCK - 1) / BLOCK, BLOCK>>>(A, B, C, N);
}
