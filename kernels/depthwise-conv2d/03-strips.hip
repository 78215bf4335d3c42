// A strip of eight pixels for each thread.
//
// Two loads for every tap kept the step before waiting on the cache. A strip loads and unpacks each
// pixel and each weight of a row once: 13 loads for a row of three taps, where there were 48. In
// the model that is 1.4 times as fast.
#include <hip/hip_bf16.h>
#include <hip/hip_runtime.h>

constexpr int BLOCK = 128;
constexpr int STRIP = 8;

__host__ __device__ constexpr int parts(int count, int size) {
    return (count + size - 1) / size;
}

// Four channels. A bfloat16 is the upper half of a float, so widening one is a shift or a mask.
struct Four {
    float at[4];

    __device__ static Four from(uint2 bits) {
        return {{__uint_as_float(bits.x << 16), __uint_as_float(bits.x & 0xffff0000),
                 __uint_as_float(bits.y << 16), __uint_as_float(bits.y & 0xffff0000)}};
    }

    __device__ void add_product(Four left, Four right) {
#pragma unroll
        for (int c = 0; c < 4; c++)
            at[c] += left.at[c] * right.at[c];
    }

    // Adding half of the last place that is kept rounds to nearest.
    __device__ uint2 rounded() const {
        auto bits = [&](int c) { return __float_as_uint(at[c]) + 0x8000; };
        return make_uint2(bits(0) >> 16 | (bits(1) & 0xffff0000),
                          bits(2) >> 16 | (bits(3) & 0xffff0000));
    }
};

template <int SIZE, int STRIDE>
__global__ void __launch_bounds__(BLOCK)
    convolve(const uint2 *__restrict__ input, const uint2 *__restrict__ weight, uint2 *output,
             int H, int W, int fours) {
    constexpr int SPAN = (STRIP - 1) * STRIDE + SIZE;
    int index = blockIdx.x * BLOCK + threadIdx.x, cols = parts(W, STRIDE);
    int c = index % fours, first = index / fours * STRIP;
    if (first >= cols)
        return;
    int top = blockIdx.y * STRIDE - SIZE / 2, left = first * STRIDE - SIZE / 2;
    Four sums[STRIP] = {};
#pragma unroll
    for (int i = 0; i < SIZE; i++) {
        if (top + i < 0 || top + i >= H)
            continue;
        const uint2 *row = input + ((size_t)blockIdx.z * H + top + i) * W * fours;
        uint2 pixels[SPAN];
        Four weights[SIZE];
#pragma unroll
        for (int x = 0; x < SPAN; x++)
            pixels[x] = row[min(max(left + x, 0), W - 1) * fours + c];
#pragma unroll
        for (int j = 0; j < SIZE; j++)
            weights[j] = Four::from(weight[(i * SIZE + j) * fours + c]);
#pragma unroll
        for (int x = 0; x < SPAN; x++) {
            bool inside = left + x >= 0 && left + x < W;
            Four pixel = Four::from(make_uint2(inside ? pixels[x].x : 0, inside ? pixels[x].y : 0));
#pragma unroll
            for (int j = 0; j < SIZE; j++)
                if (x >= j && (x - j) % STRIDE == 0 && (x - j) / STRIDE < STRIP)
                    sums[(x - j) / STRIDE].add_product(pixel, weights[j]);
        }
    }
    output += ((size_t)blockIdx.z * gridDim.y + blockIdx.y) * cols * fours;
#pragma unroll
    for (int x = 0; x < STRIP; x++)
        if (first + x < cols)
            output[(first + x) * fours + c] = sums[x].rounded();
}

extern "C" void solve(const __hip_bfloat16 *input, const __hip_bfloat16 *weight,
                      __hip_bfloat16 *output, int B, int H, int W, int C, int size, int stride) {
    auto dense = size == 3 ? convolve<3, 1> : size == 5 ? convolve<5, 1> : convolve<7, 1>;
    auto strided = size == 3 ? convolve<3, 2> : size == 5 ? convolve<5, 2> : convolve<7, 2>;
    auto sized = stride == 1 ? dense : strided;
    dim3 grid(parts(parts(parts(W, stride), STRIP) * C / 4, BLOCK), parts(H, stride), B);
    sized<<<grid, BLOCK>>>((const uint2 *)input, (const uint2 *)weight, (uint2 *)output, H, W,
                           C / 4);
}
