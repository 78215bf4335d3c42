#include <cub/block/block_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <thrust/execution_policy.h>
#include <thrust/sequence.h>

__device__ void operator+=(int2 &a, const int2 &b) {
    a.x = b.y;
}

__global__ void check(const int *sums) {
    using Reduce = cub::BlockReduce<int, 64>;
    __shared__ typename Reduce::TempStorage storage;
    int largest = Reduce(storage).Reduce(sums[threadIdx.x], cub::Max());
    int2 pair = {1, 2};
    pair += pair;
    EXPECT(pair.x == 2 && pair.y == 2);
    EXPECT(threadIdx.x > 0 || largest == 63 * 64 / 2);
}

void run() {
    int *values, *sums;
    void *scratch = nullptr;
    size_t bytes = 0;
    cudaMalloc(&values, 64 * sizeof(int));
    cudaMalloc(&sums, 64 * sizeof(int));
    thrust::sequence(thrust::device, values, values + 64);
    cub::DeviceScan::InclusiveSum(scratch, bytes, values, sums, 64);
    cudaMalloc(&scratch, bytes);
    cub::DeviceScan::InclusiveSum(scratch, bytes, values, sums, 64);
    check<<<1, 64>>>(sums);
}
