#include <cuda_runtime.h>

__global__ void shuffles() {
    int lane = threadIdx.x % 32;
    EXPECT(__shfl_sync(0xffffffff, lane * 1.5f, 4) == 6.0f);
    EXPECT(__shfl_down_sync(0xffffffff, lane, 3) == (lane < 29 ? lane + 3 : lane));
    EXPECT(__shfl_up_sync(-1, (double)lane, 1, 8) == (lane % 8 ? lane - 1 : lane));
    EXPECT(__shfl_xor_sync(~0u, (long long)lane << 40, 5) == (long long)(lane ^ 5) << 40);
    EXPECT(__shfl_sync(0xffffffff, lane == 2, 2) == 1);
}

__global__ void votes() {
    int lane = threadIdx.x % 32;
    unsigned low = __ballot_sync(0xffffffff, lane < 5);
    EXPECT(low == 0x1f && __popc(low) == 5 && __ffs(__ballot_sync(~0u, lane == 7)) == 8);
    EXPECT(__any_sync(0xffffffff, lane == 31));
    EXPECT(!__all_sync(0xffffffff, lane < 31));
    EXPECT(__match_any_sync(0xffffffff, lane / 8) == 0xffu << lane / 8 * 8);
    EXPECT(__reduce_add_sync(0xffffffff, lane) == 496);
    if (lane < 5) {
        EXPECT(__reduce_max_sync(low, lane) == 4);
        EXPECT(__ffs(__activemask()) > 0 && (__activemask() & ~low) == 0);
    }
}

__global__ void exchange() {
    __shared__ int slots[32];
    slots[threadIdx.x] = threadIdx.x;
    __syncwarp();
    EXPECT(slots[31 - threadIdx.x] == 31 - threadIdx.x);
}

void run() {
    shuffles<<<1, 64>>>();
    votes<<<1, 64>>>();
    exchange<<<1, 32>>>();
}
