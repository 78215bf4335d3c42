/*
 * Put before each file of this folder, it makes a solution to vector-add that is right only if the
 * file's run() checks something and every check holds. Otherwise each output is the line that
 * failed.
 */
__device__ int failed_line, checked;

#define EXPECT(condition)                                                                          \
    (atomicOr(&checked, 1), (void)atomicMax(&failed_line, (condition) ? 0 : __LINE__))

void run();

__global__ void report(const float *A, const float *B, float *C, int N) {
    for (int i = threadIdx.x; i < N; i += blockDim.x)
        C[i] = failed_line || !checked ? failed_line : A[i] + B[i];
}

extern "C" void solve(const float *A, const float *B, float *C, int N) {
    run();
    report<<<1, 32>>>(A, B, C, N);
}
#line 1
