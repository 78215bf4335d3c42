// One thread for each pixel, held as one 32-bit word.
//
// Subtracting a byte from 255 flips its bits, so one exclusive or inverts all three colours. Alpha
// is the last byte in memory, which on a little-endian GPU is the top of the word.
//
// Next: four pixels to a thread, as a uint4.
#include <hip/hip_runtime.h>

constexpr int BLOCK = 256;
constexpr unsigned COLOUR_BITS = 0x00ffffff;

__global__ void invert(unsigned *pixels, int count) {
    int index = blockIdx.x * BLOCK + threadIdx.x;
    if (index < count)
        pixels[index] ^= COLOUR_BITS;
}

extern "C" void solve(unsigned char *image, int width, int height) {
    int count = width * height;
    invert<<<(count + BLOCK - 1) / BLOCK, BLOCK>>>((unsigned *)image, count);
}
