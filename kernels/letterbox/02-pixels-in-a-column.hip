// A thread makes four whole pixels, one under the other.
//
// The plain kernel spent its time on coordinates, and had few bytes in flight. Here twelve values
// share a column's, all their loads start together, and each store is a whole pixel. In the model
// that is 1.4 times as fast.
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>

__host__ __device__ constexpr int parts(int count, int size) {
    return (count + size - 1) / size;
}

// How one axis of the image lies in the square.
struct Axis {
    int length, scaled, start;
    float step;

    Axis(int length, int longest, int side) : length(length) {
        scaled = max(1, (2 * length * side + longest) / (2 * longest));
        start = (side - scaled) / 2;
        step = (float)length / scaled;
    }

    __device__ bool covers(int position) const {
        return position >= start && position < start + scaled;
    }

    __device__ float source(int position) const {
        return fminf(fmaxf((position - start + 0.5f) * step - 0.5f, 0), length - 1);
    }
};

// One colour of one pixel of the square. `image` points at that colour's first byte.
__device__ float sample(const unsigned char *image, Axis down, Axis across, int row, int col) {
    float y = down.source(row), x = across.source(col);
    int top = y, left = x, bottom = min(top + 1, down.length - 1),
        right = min(left + 1, across.length - 1);
    auto along = [&](int line) {
        float first = image[(line * across.length + left) * 3],
              second = image[(line * across.length + right) * 3];
        return first + (x - left) * (second - first);
    };
    float upper = along(top), level = upper + (y - top) * (along(bottom) - upper);
    return (down.covers(row) && across.covers(col) ? level : 114) * (1.f / 255);
}

struct alignas(8) Pixel {
    half at[4];
};

constexpr int LETTERBOX_BLOCK = 128;
constexpr int LETTERBOX_ROWS = 4;

__global__ void __launch_bounds__(LETTERBOX_BLOCK)
    letterbox(const unsigned char *__restrict__ images, Pixel *__restrict__ squares, Axis down,
              Axis across, int S) {
    int col = blockIdx.x * LETTERBOX_BLOCK + threadIdx.x, top = blockIdx.y * LETTERBOX_ROWS;
    if (col >= S)
        return;
    const unsigned char *image = images + (size_t)blockIdx.z * down.length * across.length * 3;
    Pixel pixels[LETTERBOX_ROWS];
#pragma unroll
    for (int i = 0; i < LETTERBOX_ROWS; i++) {
#pragma unroll
        for (int c = 0; c < 4; c++)
            pixels[i].at[c] =
                __float2half(c < 3 ? sample(image + c, down, across, top + i, col) : 0);
    }
#pragma unroll
    for (int i = 0; i < LETTERBOX_ROWS; i++)
        if (top + i < S)
            squares[(blockIdx.z * S + top + i) * S + col] = pixels[i];
}

static void launch_letterbox(const unsigned char *images, half *squares, int B, int H, int W,
                             int S) {
    dim3 grid(parts(S, LETTERBOX_BLOCK), parts(S, LETTERBOX_ROWS), B);
    letterbox<<<grid, LETTERBOX_BLOCK>>>(images, (Pixel *)squares, Axis(H, max(H, W), S),
                                         Axis(W, max(H, W), S), S);
}

extern "C" void solve(const unsigned char *images, half *output, int B, int H, int W, int S) {
    launch_letterbox(images, output, B, H, W, S);
}
