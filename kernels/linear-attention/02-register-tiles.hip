// Both steps as tiled products.
//
// The last step was bound by its instructions: an exponential and two or three loads for each
// multiply-add. Now the feature map is applied once, as an element enters LDS, and each thread
// keeps a tile of sums in registers. Each block of the first kernel holds a whole summary of its
// own slice of the tokens. In the model it is about 13 times as fast.
#include <hip/hip_runtime.h>

constexpr int SIDE = 16; // a block has SIDE x SIDE threads
constexpr int BLOCK = SIDE * SIDE;
constexpr int DEPTH = 16;

// With WIDE, the columns and the pitch are multiples of four.
template <bool WIDE> struct Matrix {
    const float *data;
    int rows, cols, pitch;

    // Four neighbours in a row, with zeros beyond the edges.
    __device__ float4 quad(int row, int col) const {
        const float *from = data + (row * pitch + col);
        float4 loaded = make_float4(0, 0, 0, 0);
        if (row < rows && col < cols)
            loaded = WIDE ? *(const float4 *)from
                          : make_float4(from[0], col + 1 < cols ? from[1] : 0,
                                        col + 2 < cols ? from[2] : 0, col + 3 < cols ? from[3] : 0);
        return loaded;
    }
};

// A thread owns runs of four rows and of four columns, 64 apart.
__device__ int owned_row(int i) {
    return i / 4 * 64 + threadIdx.x / SIDE * 4 + i % 4;
}

__device__ int owned_col(int j) {
    return j / 4 * 64 + threadIdx.x % SIDE * 4 + j % 4;
}

// DEPTH steps of one factor of a product, in LDS.
struct alignas(16) Panel {
    float at[DEPTH][128 + 4];
};

template <int ROWS, int COLS>
__device__ void multiply_add(float (&sums)[ROWS][COLS], const Panel &left, const Panel &right) {
#pragma unroll
    for (int k = 0; k < DEPTH; k++) {
        alignas(16) float a[ROWS], b[COLS];
#pragma unroll
        for (int i = 0; i < ROWS; i += 4)
            *(float4 *)(a + i) = *(const float4 *)&left.at[k][owned_row(i)];
#pragma unroll
        for (int j = 0; j < COLS; j += 4)
            *(float4 *)(b + j) = *(const float4 *)&right.at[k][owned_col(j)];
#pragma unroll
        for (int index = 0; index < ROWS * COLS; index++)
            sums[index / COLS][index % COLS] += a[index / COLS] * b[index % COLS];
    }
}

// A thread's share of a panel, on its way from memory. This one has DEPTH columns of 64 COUNT rows
// of a matrix, and transposes them.
template <int COUNT> struct Columns {
    float4 quads[COUNT];

    template <typename Matrix> __device__ void fetch(Matrix matrix, int top, int left) {
#pragma unroll
        for (int i = 0; i < COUNT; i++)
            quads[i] = matrix.quad(top + i * 64 + threadIdx.x / 4, left + threadIdx.x % 4 * 4);
    }

    __device__ void put(Panel &panel) const {
#pragma unroll
        for (int i = 0; i < COUNT; i++) {
            int k = threadIdx.x % 4 * 4, place = i * 64 + threadIdx.x / 4;
            panel.at[k][place] = quads[i].x;
            panel.at[k + 1][place] = quads[i].y;
            panel.at[k + 2][place] = quads[i].z;
            panel.at[k + 3][place] = quads[i].w;
        }
    }
};

// This one has DEPTH rows, `step` apart, of 64 COUNT columns.
template <int COUNT> struct Rows {
    float4 quads[COUNT];

    template <typename Matrix>
    __device__ void fetch(Matrix matrix, int top, int left, int step = 1) {
#pragma unroll
        for (int i = 0; i < COUNT; i++)
            quads[i] = matrix.quad(top + threadIdx.x / SIDE * step, left + owned_col(4 * i));
    }

    __device__ void put(Panel &panel, int left = 0) const {
#pragma unroll
        for (int i = 0; i < COUNT; i++)
            *(float4 *)&panel.at[threadIdx.x / SIDE][left + owned_col(4 * i)] = quads[i];
    }
};

// The feature map of a quad that starts in column `col`. Padding stays zero.
__device__ float4 features(float4 quad, int col, int cols) {
    auto map = [&](float x, int i) { return col + i >= cols ? 0 : x > 0 ? x + 1 : __expf(x); };
    return make_float4(map(quad.x, 0), map(quad.y, 1), map(quad.z, 2), map(quad.w, 3));
}

// `summary` has d rows of features times values, and then a row of the features' sums.
template <int OWNED, bool WIDE>
__global__ void __launch_bounds__(BLOCK)
    summarise(const float *K, const float *V, float *summary, int M, int d, int slice) {
    __shared__ Panel left[2], right[2];
    int begin = blockIdx.x * slice, end = min(M, begin + slice);
    Matrix<WIDE> key_matrix = {K, end, d, d}, value_matrix = {V, end, d, d};
    Rows<OWNED / 4> keys, values;
    float sums[OWNED][OWNED] = {}, total = 0;
    keys.fetch(key_matrix, begin, 0);
    values.fetch(value_matrix, begin, 0);
    for (int top = begin, side = 0; top < end; top += DEPTH, side ^= 1) {
#pragma unroll
        for (int i = 0; i < OWNED / 4; i++)
            keys.quads[i] =
                features(keys.quads[i], owned_col(4 * i), top + threadIdx.x / SIDE < end ? d : 0);
        keys.put(left[side]);
        values.put(right[side]);
        __syncthreads(); // this side is complete, and nobody still reads the other
        keys.fetch(key_matrix, top + DEPTH, 0);
        values.fetch(value_matrix, top + DEPTH, 0);
        multiply_add(sums, left[side], right[side]);
        if (threadIdx.x < d)
            for (int k = 0; k < DEPTH; k++)
                total += left[side].at[k][threadIdx.x];
    }
#pragma unroll
    for (int index = 0; index < OWNED * OWNED; index++) {
        int row = owned_row(index / OWNED), col = owned_col(index % OWNED);
        if (row < d && col < d)
            atomicAdd(summary + row * d + col, sums[index / OWNED][index % OWNED]);
    }
    if (threadIdx.x < d)
        atomicAdd(summary + d * d + threadIdx.x, total);
}

constexpr int TILE_QUERIES = 128;

template <int OWNED, bool WIDE>
__global__ void __launch_bounds__(BLOCK)
    answer(const float *Q, const float *summary, float *output, int M, int d) {
    __shared__ Panel left[2], right[2];
    __shared__ float totals[TILE_QUERIES];
    Matrix<WIDE> query_matrix = {Q, M, d, d}, summary_matrix = {summary, d, d, d};
    Matrix<WIDE> sums_row = {summary + d * d, 1, d, d};
    int top = blockIdx.x * TILE_QUERIES;
    Columns<2> queries;
    Rows<OWNED / 4> rows;
    float mixed[8][OWNED] = {}, total[2] = {};
    queries.fetch(query_matrix, top, 0);
    rows.fetch(summary_matrix, 0, 0);
    for (int start = 0, side = 0; start < d; start += DEPTH, side ^= 1) {
        int col = start + threadIdx.x % 4 * 4;
        float4 sums = sums_row.quad(0, col);
#pragma unroll
        for (int i = 0; i < 2; i++) {
            float4 quad = queries.quads[i] = features(queries.quads[i], col, d);
            total[i] += quad.x * sums.x + quad.y * sums.y + quad.z * sums.z + quad.w * sums.w;
        }
        queries.put(left[side]);
        rows.put(right[side]);
        __syncthreads(); // this side is complete, and nobody still reads the other
        queries.fetch(query_matrix, top, start + DEPTH);
        rows.fetch(summary_matrix, start + DEPTH, 0);
        multiply_add(mixed, left[side], right[side]);
    }
    for (int i = 0; i < 2; i++) {
        total[i] += __shfl_xor(total[i], 1);
        total[i] += __shfl_xor(total[i], 2);
        if (threadIdx.x % 4 == 0)
            totals[i * 64 + threadIdx.x / 4] = total[i];
    }
    __syncthreads(); // a query's total was found by other threads than those that own its row
#pragma unroll
    for (int index = 0; index < 8 * OWNED; index += 4) {
        int i = index / OWNED, row = top + owned_row(i), col = owned_col(index % OWNED);
        const float *sums = mixed[i] + index % OWNED;
        float factor = __fdividef(1, totals[owned_row(i)]), *to = output + (row * d + col);
        if (row >= M || col >= d)
            continue;
        if (WIDE)
            *(float4 *)to =
                make_float4(sums[0] * factor, sums[1] * factor, sums[2] * factor, sums[3] * factor);
#pragma unroll
        for (int j = 0; !WIDE && j < 4; j++)
            if (col + j < d)
                to[j] = sums[j] * factor;
    }
}

template <int OWNED, bool WIDE>
void launch(const float *Q, const float *K, const float *V, float *output, int M, int d) {
    constexpr int SLICES = 1024;
    int slice = max(8, (M + SLICES * DEPTH - 1) / (SLICES * DEPTH)) * DEPTH;
    float *summary;
    hipMalloc(&summary, (d + 1) * d * sizeof(float));
    hipMemset(summary, 0, (d + 1) * d * sizeof(float));
    summarise<OWNED, WIDE><<<(M + slice - 1) / slice, BLOCK>>>(K, V, summary, M, d, slice);
    answer<OWNED, WIDE><<<(M + TILE_QUERIES - 1) / TILE_QUERIES, BLOCK>>>(Q, summary, output, M, d);
    hipFree(summary);
}

extern "C" void solve(const float *Q, const float *K, const float *V, float *output, int M, int d) {
    auto run = d % 4 != 0 ? launch<8, false> : d <= 64 ? launch<4, true> : launch<8, true>;
    run(Q, K, V, output, M, d);
}
