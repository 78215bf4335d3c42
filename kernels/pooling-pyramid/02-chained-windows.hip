// Each level is the 5 x 5 maximum of the level before, eight channels at a time.
//
// The plain kernel did nothing but wait for its many small loads. Three small windows take 75 where
// it took 275, and each brings 16 bytes. In the model that is 9.9 times as fast.
//
// Next: each level goes out to memory and comes back, and is then read 25 times from the cache.
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>

constexpr int BLOCK = 256;

// Eight channels, moved by one instruction and compared by four.
#ifdef __HIP_PLATFORM_AMD__
using Eight = _Float16 __attribute__((ext_vector_type(8)));

__device__ Eight larger(Eight a, Eight b) {
    return __builtin_elementwise_max(a, b);
}
#else
using Eight = uint4; // a struct of half2 would be copied a member at a time

__device__ Eight larger(Eight a, Eight b) {
    auto of_pairs = [](unsigned left, unsigned right) {
        asm("max.f16x2 %0, %0, %1;" : "+r"(left) : "r"(right));
        return left;
    };
    return {of_pairs(a.x, b.x), of_pairs(a.y, b.y), of_pairs(a.z, b.z), of_pairs(a.w, b.w)};
}
#endif

// Places beyond the edge repeat it, which changes no maximum.
template <int RADIUS>
__global__ void pool(const Eight *from, int from_pitch, Eight *to, int H, int W, int eights) {
    int index = blockIdx.x * BLOCK + threadIdx.x, c = index % eights, pixel = index / eights;
    if (pixel >= H * W)
        return;
    from += (size_t)blockIdx.y * H * W * from_pitch + c;
    Eight top = from[pixel * from_pitch];
#pragma unroll
    for (int i = -RADIUS; i <= RADIUS; i++) {
#pragma unroll
        for (int j = -RADIUS; j <= RADIUS; j++) {
            int y = min(max(pixel / W + i, 0), H - 1), x = min(max(pixel % W + j, 0), W - 1);
            top = larger(top, from[(y * W + x) * from_pitch]);
        }
    }
    to[((size_t)blockIdx.y * H * W + pixel) * 4 * eights + c] = top;
}

extern "C" void solve(const half *input, half *output, int B, int H, int W, int C) {
    int eights = C / 8;
    dim3 grid((H * W * eights + BLOCK - 1) / BLOCK, B);
    Eight *level = (Eight *)output;
    pool<0><<<grid, BLOCK>>>((const Eight *)input, eights, level, H, W, eights);
    for (int i = 1; i < 4; i++, level += eights)
        pool<2><<<grid, BLOCK>>>(level, 4 * eights, level + eights, H, W, eights);
}
