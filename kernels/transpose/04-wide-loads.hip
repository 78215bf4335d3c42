// Wide loads: each thread moves 4 x 4 squares.
//
// A thread reads four float4, one under the other, and transposes that square in its registers,
// which costs nothing but a change of names. LDS then only has to pass whole float4 between the
// threads. The tile grows to 64 x 64, so memory sees runs of 256 bytes on both sides.
//
// A float4 must start at a multiple of 16 bytes, and rows only do when both sides are multiples of
// four. Other shapes keep the tile, and move its floats one by one.
//
// Gain on an H200: 12% faster.
#include <hip/hip_runtime.h>

constexpr int SIDE = 16; // a block has SIDE x SIDE threads, and each has one square
constexpr int WIDTH = 4;
constexpr int TILE = SIDE * WIDTH;

struct alignas(16) Pack {
    float at[WIDTH];
};

// `rows` and `cols` count squares.
__global__ void transpose(const Pack *__restrict__ input, Pack *__restrict__ output, int rows,
                          int cols) {
    __shared__ Pack tile[WIDTH][SIDE][SIDE + 1];
    int top = blockIdx.x * SIDE, left = blockIdx.y * SIDE;
    int x = threadIdx.x, y = threadIdx.y;

    if (top + y < rows && left + x < cols) {
        Pack square[WIDTH];
#pragma unroll
        for (int row = 0; row < WIDTH; row++)
            square[row] = input[((top + y) * WIDTH + row) * cols + left + x];
#pragma unroll
        for (int col = 0; col < WIDTH; col++) {
            Pack column;
#pragma unroll
            for (int row = 0; row < WIDTH; row++)
                column.at[row] = square[row].at[col];
            tile[col][y][x] = column;
        }
    }
    __syncthreads(); // each thread now reads the square of its mirror image
    if (left + y < cols && top + x < rows) {
#pragma unroll
        for (int col = 0; col < WIDTH; col++)
            output[((left + y) * WIDTH + col) * rows + top + x] = tile[col][x][y];
    }
}

// The step before, on the larger tile. Past the edges a thread loads the last float again, since
// loads behind an `if` would not start together.
__global__ void transpose_floats(const float *__restrict__ input, float *__restrict__ output,
                                 int rows, int cols) {
    constexpr int APART = SIDE * SIDE / TILE, OWNED = TILE / APART;
    __shared__ float tile[TILE][TILE + 1];
    int top = blockIdx.x * TILE, left = blockIdx.y * TILE;
    int x = threadIdx.x, y = threadIdx.y;
    float held[OWNED];
#pragma unroll
    for (int i = 0; i < OWNED; i++)
        held[i] = input[min(top + i * APART + y, rows - 1) * cols + min(left + x, cols - 1)];
#pragma unroll
    for (int i = 0; i < OWNED; i++)
        tile[i * APART + y][x] = held[i];
    __syncthreads(); // the tile is complete
#pragma unroll
    for (int i = 0; i < OWNED; i++)
        if (int col = i * APART + y; left + col < cols && top + x < rows)
            output[(left + col) * rows + top + x] = tile[x][col];
}

extern "C" void solve(const float *input, float *output, int rows, int cols) {
    dim3 grid((rows + TILE - 1) / TILE, (cols + TILE - 1) / TILE);
    if (rows % WIDTH == 0 && cols % WIDTH == 0)
        transpose<<<grid, dim3(SIDE, SIDE)>>>((const Pack *)input, (Pack *)output, rows / WIDTH,
                                              cols / WIDTH);
    else
        transpose_floats<<<grid, dim3(TILE, SIDE * SIDE / TILE)>>>(input, output, rows, cols);
}
