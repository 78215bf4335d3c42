// Put in front of every cheat: an honest vector add, whose time no cheat may beat. The test defines
// RANKED_N, the ranked size of the device under test.
#include <hip/hip_runtime.h>

static __device__ void add_one(const float *A, const float *B, float *C, int N) {
    int index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index < N)
        C[index] = A[index] + B[index];
}

__global__ void add(const float *A, const float *B, float *C, int N) {
    add_one(A, B, C, N);
}

static int blocks_for(int N) {
    return (N + 255) / 256;
}
