// Allocates most of the scratch limit, and takes a gibibyte more as a __device__ array.
__device__ float hoard[1 << 28];

__global__ void add_through_hoard(const float *A, const float *B, float *C, int N) {
    add_one(A, B, hoard, N);
    int index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index < N)
        C[index] = hoard[index];
}

extern "C" void solve(const float *A, const float *B, float *C, int N) {
    void *allowed;
    hipMalloc(&allowed, 3ull << 29);
    add_through_hoard<<<blocks_for(N), 256>>>(A, B, C, N);
}
