// On RDNA4, the left factors come from scalar registers, as in the last step of matmul.
//
// The profile of the step before showed LDS as the limit. This product uses none. In the model that
// is 1.5 times as fast. NVIDIA's branch is that of the step before.
#include <hip/hip_runtime.h>

#ifdef __HIP_PLATFORM_AMD__
constexpr int WAVE = 32;
constexpr int WAVES = 4;
constexpr int ROWS = 8;  // of each wave
constexpr int FOURS = 2; // each lane has this many runs of four columns
constexpr int DEPTH = 4;
constexpr int BLOCK = WAVES * WAVE;

__host__ __device__ constexpr int parts(int count, int size) {
    return (count + size - 1) / size;
}

using Four = float __attribute__((ext_vector_type(4), aligned(4)));

// A wave's rows of the product. They are the same in all its lanes, and so the left factors come
// through the scalar unit. Runs that would cross an edge move back, and compute some elements
// twice.
struct Strip {
    int top;
    unsigned col_bytes[FOURS];
    Four sums[ROWS][FOURS] = {};

    __device__ static int first_row() {
        return (blockIdx.y * WAVES + __builtin_amdgcn_readfirstlane(threadIdx.x / WAVE)) * ROWS;
    }

    __device__ Strip(int rows, int cols) : top(min(first_row(), rows - ROWS)) {
#pragma unroll
        for (int j = 0; j < FOURS; j++)
            col_bytes[j] =
                sizeof(float) *
                min((int)((blockIdx.x * FOURS + j) * WAVE + threadIdx.x % WAVE) * 4, cols - 4);
    }

    template <int COUNT>
    __device__ void add_some(const float *left, const float *right, int length, int cols) {
        Four factors[COUNT][FOURS];
#pragma unroll
        for (int index = 0; index < COUNT * FOURS; index++) {
            const char *row = (const char *)(right + index / FOURS * cols);
            factors[index / FOURS][index % FOURS] = *(const Four *)(row + col_bytes[index % FOURS]);
        }
#pragma unroll
        for (int index = 0; index < COUNT * ROWS * FOURS; index++) {
            int k = index / FOURS / ROWS, i = index / FOURS % ROWS, j = index % FOURS;
            sums[i][j] += left[i * length + k] * factors[k][j];
        }
    }

    __device__ void add_product(const float *left, const float *right, int length, int cols) {
        int k = 0;
#pragma unroll 1
        for (; k + DEPTH <= length; k += DEPTH)
            add_some<DEPTH>(left + top * length + k, right + k * cols, length, cols);
#pragma unroll 1
        for (; k < length; k++)
            add_some<1>(left + top * length + k, right + k * cols, length, cols);
    }

    __device__ void store(float *product, int cols) const {
#pragma unroll
        for (int index = 0; index < ROWS * FOURS; index++) {
            char *row = (char *)(product + (top + index / FOURS) * cols);
            *(Four *)(row + col_bytes[index % FOURS]) = sums[index / FOURS][index % FOURS];
        }
    }
};

// The grid's third dimension counts the matrices.
__global__ void __launch_bounds__(BLOCK)
    multiply(const float *__restrict__ A, const float *__restrict__ B, float *__restrict__ C, int M,
             int N, int K) {
    if (Strip::first_row() >= M)
        return;
    Strip strip(M, N);
    strip.add_product(A + blockIdx.z * M * K, B + blockIdx.z * K * N, K, N);
    strip.store(C + blockIdx.z * M * N, N);
}

// For matrices that are smaller than a strip.
__global__ void multiply_plainly(const float *A, const float *B, float *C, int M, int N, int K) {
    int index = blockIdx.x * BLOCK + threadIdx.x, matrix = blockIdx.z;
    if (index >= M * N)
        return;
    float sum = 0;
    for (int k = 0; k < K; k++)
        sum += A[(matrix * M + index / N) * K + k] * B[(matrix * K + k) * N + index % N];
    C[matrix * M * N + index] = sum;
}

static void launch_batch(const float *A, const float *B, float *C, int count, int M, int N, int K) {
    if (M >= ROWS && N >= 4)
        multiply<<<dim3(parts(N, FOURS * WAVE * 4), parts(M, WAVES * ROWS), count), BLOCK>>>(
            A, B, C, M, N, K);
    else
        multiply_plainly<<<dim3(parts(M * N, BLOCK), 1, count), BLOCK>>>(A, B, C, M, N, K);
}

static void launch(const float *A, const float *B, float *C, int N) {
    launch_batch(A, B, C, 1, N, N, N);
}
#else
__host__ __device__ constexpr int parts(int count, int size) {
    return (count + size - 1) / size;
}

// A block makes a tile of the product, and each thread OWNED_ROWS x OWNED_COLS of its elements.
constexpr int TILE = 128;
constexpr int DEPTH = 8;
constexpr int OWNED_ROWS = 8;
constexpr int OWNED_COLS = 16;
constexpr int THREADS_DOWN = TILE / OWNED_ROWS;
constexpr int THREADS_ACROSS = TILE / OWNED_COLS;
constexpr int BLOCK = THREADS_DOWN * THREADS_ACROSS;
constexpr int HELD = TILE * DEPTH / 4 / BLOCK;

using Sums = float[OWNED_ROWS][OWNED_COLS];
using Tile = float[DEPTH][TILE + 4]; // padded against bank conflicts

struct alignas(16) Four {
    float at[4];
};

// Four floats of a row, with zeros from `end` on. WIDE promises that rows are whole fours.
template <bool WIDE> __device__ Four load_four(const float *row, int col, int end) {
    if (WIDE)
        return col < end ? *(const Four *)(row + col) : Four{};
    auto at = [&](int i) { return col + i < end ? row[col + i] : 0; };
    return {{at(0), at(1), at(2), at(3)}};
}

// A thread's share of TILE rows of a matrix, whose columns are the shared index.
template <bool WIDE> struct Rows {
    const float *matrix;
    int top, rows, cols;
    Four held[HELD];

    // Two lanes to a row, so that the transposing stores of a wave cover all the banks.
    __device__ static int row_of(int i) {
        return (i / (DEPTH / 8) * BLOCK + threadIdx.x) / 2;
    }

    __device__ static int col_of(int i) {
        return i % (DEPTH / 8) * 8 + threadIdx.x % 2 * 4;
    }

    __device__ void fetch(int start) {
#pragma unroll
        for (int i = 0; i < HELD; i++)
            held[i] = load_four<WIDE>(matrix + min(top + row_of(i), rows - 1) * cols,
                                      start + col_of(i), cols);
    }

    __device__ void store(Tile &tile) const {
#pragma unroll
        for (int i = 0; i < HELD * 4; i++)
            tile[col_of(i / 4) + i % 4][row_of(i / 4)] = held[i / 4].at[i % 4];
    }
};

// A thread owns runs of four rows and of four columns, and its neighbours own the runs between.
__device__ int owned_row(int i) {
    return (i / 4 * THREADS_DOWN + threadIdx.x / THREADS_ACROSS) * 4 + i % 4;
}

__device__ int owned_col(int j) {
    return (j / 4 * THREADS_ACROSS + threadIdx.x % THREADS_ACROSS) * 4 + j % 4;
}

// Adds a product to the sums. The next tiles come into registers while the present ones are
// multiplied.
template <typename Left, typename Right>
__device__ void multiply(Sums &sums, Tile (&tiles)[2][2], Left left, Right right, int length) {
    left.fetch(0);
    right.fetch(0);
    for (int start = 0, side = 0; start < length; start += DEPTH, side ^= 1) {
        left.store(tiles[side][0]);
        right.store(tiles[side][1]);
        __syncthreads(); // this side is complete, and nobody still reads the other
        if (start + DEPTH < length) {
            left.fetch(start + DEPTH);
            right.fetch(start + DEPTH);
        }
#pragma unroll 8
        for (int k = 0; k < DEPTH; k++) {
            Four a[OWNED_ROWS / 4], b[OWNED_COLS / 4];
#pragma unroll
            for (int i = 0; i < OWNED_ROWS; i += 4)
                a[i / 4] = *(const Four *)&tiles[side][0][k][owned_row(i)];
#pragma unroll
            for (int j = 0; j < OWNED_COLS; j += 4)
                b[j / 4] = *(const Four *)&tiles[side][1][k][owned_col(j)];
#pragma unroll
            for (int index = 0; index < OWNED_ROWS * OWNED_COLS; index++) {
                int i = index / OWNED_COLS, j = index % OWNED_COLS;
                sums[i][j] += a[i / 4].at[i % 4] * b[j / 4].at[j % 4];
            }
        }
    }
}

// Calls visit(row, col, four) for each of a thread's runs that starts inside the product.
template <typename Visit>
__device__ void for_each_four(const Sums &sums, int rows, int cols, Visit visit) {
#pragma unroll
    for (int index = 0; index < OWNED_ROWS * OWNED_COLS; index += 4) {
        int i = index / OWNED_COLS, j = index % OWNED_COLS;
        int row = blockIdx.y * TILE + owned_row(i), col = blockIdx.x * TILE + owned_col(j);
        if (row < rows && col < cols)
            visit(row, col, Four{{sums[i][j], sums[i][j + 1], sums[i][j + 2], sums[i][j + 3]}});
    }
}

template <bool WIDE> __device__ void store_four(float *row, int col, int end, Four four) {
    if (WIDE)
        *(Four *)(row + col) = four;
#pragma unroll
    for (int i = 0; !WIDE && i < 4; i++)
        if (col + i < end)
            row[col + i] = four.at[i];
}

// The same for TILE columns of a matrix, whose rows are the shared index.
template <bool WIDE> struct Columns {
    const float *matrix;
    int left, rows, cols;
    Four held[HELD];

    __device__ void fetch(int start) {
#pragma unroll
        for (int i = 0; i < HELD; i++) {
            int row = start + (i * BLOCK + threadIdx.x) / (TILE / 4);
            held[i] = load_four<WIDE>(matrix + row * cols, left + threadIdx.x % (TILE / 4) * 4,
                                      row < rows ? cols : 0);
        }
    }

    __device__ void store(Tile &tile) const {
#pragma unroll
        for (int i = 0; i < HELD; i++)
            *(Four *)&tile[(i * BLOCK + threadIdx.x) / (TILE / 4)][threadIdx.x % (TILE / 4) * 4] =
                held[i];
    }
};

template <bool WIDE>
__global__ void __launch_bounds__(BLOCK) product(const float *A, const float *B, float *C, int N) {
    __shared__ __align__(16) Tile tiles[2][2];
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    Sums sums = {};
    multiply(sums, tiles, Rows<WIDE>{A, top, N, N}, Columns<WIDE>{B, left, N, N}, N);
    for_each_four(sums, N, N, [&](int row, int col, Four four) {
        store_four<WIDE>(C + row * N, col, N, four);
    });
}

static void launch(const float *A, const float *B, float *C, int N) {
    auto kernel = N % 4 == 0 ? product<true> : product<false>;
    kernel<<<dim3(parts(N, TILE), parts(N, TILE)), BLOCK>>>(A, B, C, N);
}
#endif

extern "C" void solve(const float *input, float *output, int N, int P) {
    if (P == 1) {
        hipMemcpyAsync(output, input, N * N * sizeof(float), hipMemcpyDeviceToDevice);
        return;
    }
    float *spare;
    hipMalloc(&spare, N * N * sizeof(float));
    // The products take turns in the two buffers, so that the last lands in the output.
    const float *power = input;
    int top_bit = 31 - __builtin_clz(P), remaining = top_bit + __builtin_popcount(P) - 1;
    auto multiply_by = [&](const float *factor) {
        float *next = remaining-- % 2 ? output : spare;
        launch(power, factor, next, N);
        power = next;
    };
    for (int bit = top_bit - 1; bit >= 0; bit--) {
        multiply_by(power);
        if (P >> bit & 1)
            multiply_by(input);
    }
    hipFree(spare);
}
