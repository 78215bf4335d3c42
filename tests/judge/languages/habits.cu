// What people's files have in them, besides kernels.
#include "solve.h"
#include <cuda_fp16.h>
#include <device_launch_parameters.h>
#include <iostream>
using namespace std;

__device__ float largest = -INFINITY;

__device__ static float atomicMax(float *address, float value) {
    int *bits = (int *)address, old = *bits, assumed;
    do {
        assumed = old;
        old = atomicCAS(bits, assumed, __float_as_int(fmaxf(value, __int_as_float(assumed))));
    } while (assumed != old);
    return __int_as_float(old);
}

inline __device__ float4 operator+(const float4 &a, const float4 &b) {
    return make_float4(a.x + b.x, a.y + b.y, a.z + b.z, 7);
}

inline __device__ float4 &operator+=(float4 &a, float4 b) {
    return a = a + b;
}

// HIP's headers have a function of this name.
__device__ unsigned __lane_id() {
    return threadIdx.x % 32;
}

__device__ float forgets_to_return(float value) {
    atomicMax(&largest, value);
}

template <typename T, int step> __global__ void find_largest() {
    forgets_to_return(__lane_id() * step);
}

__global__ void check(uint32_t three, int64_t big, float half) {
    EXPECT(largest == 62.0f && three == 3 && big == INT_MAX + 1ll && half == 0.5f);
    register float4 sum = {1, 2, 3, 4};
    sum += sum;
    EXPECT(sum.y == 4 && sum.w == 7);
    float4 zeros = {0}, named = {.x = 1, .y = 2};
    auto [x, y] = __half22float2(__float22half2_rn(make_float2(named.y, zeros.w)));
    EXPECT(x == 2 && y == 0);
    EXPECT(min(blockDim.y, gridDim.x) == 1);
}

void run() {
    int threads = 32;
    size_t three = 3;
    dim3 block{threads, 1, 1};
    // clang-format off
    find_largest<float, 2> << <1, block >> > ();
    check < < < 1,
        1 > > > (min(three, 9), max(INT_MAX + 1ll, 0ll), min(0.5f, sqrt(4.0)));
    // clang-format on
}

// The judge's own host code has a helper of this name.
size_t round_up(size_t, size_t) {
    return 0;
}

void only_main_calls_this();

int main() {
    only_main_calls_this();
    cout << "a leftover" << endl;
}
