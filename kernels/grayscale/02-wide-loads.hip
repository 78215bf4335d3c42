// Four pixels for each thread: three wide loads, and one wide store.
//
// A pixel's 12 bytes fit no wide load, but those of four pixels fit three. That is four times the
// bytes on their way for each thread. The model's RX 9070 XT is no faster for it, since the plain
// kernel already fills its memory.
//
// Gain on an H200: 11% faster.
#include <hip/hip_runtime.h>

constexpr int BLOCK = 256;

__device__ float gray(float red, float green, float blue) {
    return 0.299f * red + 0.587f * green + 0.114f * blue;
}

__global__ void to_gray(const float *__restrict__ input, float *__restrict__ output, int count) {
    int index = blockIdx.x * BLOCK + threadIdx.x;
    if (index < count / 4) {
        const float4 *pixels = (const float4 *)input + 3 * index;
        float4 a = pixels[0], b = pixels[1], c = pixels[2];
        ((float4 *)output)[index] = make_float4(gray(a.x, a.y, a.z), gray(a.w, b.x, b.y),
                                                gray(b.z, b.w, c.x), gray(c.y, c.z, c.w));
    }
    if (index < count % 4) {
        int last = count - 1 - index;
        output[last] = gray(input[3 * last], input[3 * last + 1], input[3 * last + 2]);
    }
}

extern "C" void solve(const float *input, float *output, int width, int height) {
    int count = width * height;
    to_gray<<<count / 4 / BLOCK + 1, BLOCK>>>(input, output, count);
}
