// Both operands are transposed once for the whole block, on their way into LDS. A is K x M and B is
// K x N.
//
// The step before left the matrix unit idle behind its two-byte loads. Now a thread loads 16 bytes
// at a time, and a whole operand comes out of LDS in one instruction. In the model that is 6.7
// times as fast.
#include <hip/hip_bf16.h>
#include <hip/hip_runtime.h>

constexpr int WAVE = 32;

__host__ __device__ constexpr int parts(int count, int size) {
    return (count + size - 1) / size;
}

// A fragment is spread over a wave: 16 rows of 32 bytes for an operand, and 16 x 16 for the sums. A
// lane's eight sums come in runs of RUN neighbours, and row_of and col_of say where.
struct alignas(16) Operand {
    unsigned words[4];
};

struct Sums {
    float at[8];
};

__device__ int lane() {
    return threadIdx.x % WAVE;
}

#ifdef __HIP_PLATFORM_AMD__
constexpr int RUN = 8;

__device__ int row_of(int element) {
    return lane() % 16;
}

__device__ int col_of(int element) {
    return lane() / 16 * 8 + element;
}

template <typename Type, int COUNT> using Vector = Type __attribute__((ext_vector_type(COUNT)));

// sums += a x transpose(b). With the operands swapped, a lane gets a piece of a row, not of a
// column.
__device__ void multiply_add(Sums &sums, Operand a, Operand b) {
    auto result = __builtin_bit_cast(Vector<float, 8>, sums);
    using Shorts = Vector<short, 8>;
    result = __builtin_amdgcn_wmma_f32_16x16x16_bf16_w32_gfx12(
        __builtin_bit_cast(Shorts, b), __builtin_bit_cast(Shorts, a), result);
    sums = __builtin_bit_cast(Sums, result);
}
#else
constexpr int RUN = 2;

__device__ int row_of(int element) {
    return lane() / 4 + element / 2 % 2 * 8;
}

__device__ int col_of(int element) {
    return lane() % 4 * 2 + element % 2 + element / 4 * 8;
}

// sums += a x transpose(b). NVIDIA's instruction makes eight columns at a time.
__device__ void multiply_add(Sums &sums, Operand a, Operand b) {
#pragma unroll
    for (int side = 0; side < 2; side++) {
        float *sum = sums.at + 4 * side;
        asm("mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32 "
            "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
            : "+f"(sum[0]), "+f"(sum[1]), "+f"(sum[2]), "+f"(sum[3])
            : "r"(a.words[0]), "r"(a.words[1]), "r"(a.words[2]), "r"(a.words[3]),
              "r"(b.words[side]), "r"(b.words[side + 2]));
    }
}
#endif

template <typename Type> struct alignas(RUN * sizeof(Type)) Run {
    Type at[RUN];
};

// Sixteen bytes, moved by one instruction.
#ifdef __HIP_PLATFORM_AMD__
using Piece = Vector<unsigned, 4>;
#else
using Piece = uint4;
#endif

// Four waves, two by two, make a tile of the product. Each has DOWN x ACROSS fragments of it.
constexpr int BLOCK = 4 * WAVE;
constexpr int DOWN = 4;
constexpr int TILE = 2 * DOWN * 16;
constexpr int DEPTH = 8; // the pieces of a row that one step takes: a whole cache line

template <int ROWS> struct Tile {
    // Against bank conflicts, each row is padded for the loads, and each eight for the transposing
    // stores.
    struct Eight {
        Piece rows[8][DEPTH + 1], padding;
    } eights[ROWS / 8];

    // `top` is a multiple of eight.
    __device__ Piece &at(unsigned top, unsigned row, int piece) {
        return (eights + top / 8)[row / 8].rows[row % 8][piece];
    }

    __device__ Operand load(int top, int piece) {
        const Piece *mine = &at(top, lane() % 16, piece + lane() / 16);
#ifdef __HIP_PLATFORM_AMD__
        return __builtin_bit_cast(Operand, *mine);
#else
        Operand a;
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(a.words[0]), "=r"(a.words[1]), "=r"(a.words[2]), "=r"(a.words[3])
                     : "r"((unsigned)__cvta_generic_to_shared(mine))
                     : "memory");
        return a;
#endif
    }
};

__device__ int owned_row(int i) {
    return (threadIdx.x / WAVE / 2 * DOWN + i) * 16;
}

template <int ACROSS> __device__ int owned_col(int j) {
    return (threadIdx.x / WAVE % 2 * ACROSS + j) * 16;
}

// sums += left x transpose(right). Each of the two fetches its next tile into registers while the
// present ones are multiplied.
template <int ACROSS, typename Left, typename Right>
__device__ void multiply(Sums (&sums)[DOWN][ACROSS], Left left, Right right, int steps) {
    __shared__ Tile<TILE> left_tile;
    __shared__ Tile<2 * ACROSS * 16> right_tile;
    left.fetch(0);
    right.fetch(0);
    for (int step = 0; step < steps; step++) {
        left.store(left_tile);
        right.store(right_tile);
        __syncthreads(); // the tiles are complete
        if (step + 1 < steps) {
            left.fetch(step + 1);
            right.fetch(step + 1);
        }
#pragma unroll 1
        for (int piece = 0; piece < DEPTH; piece += 2) {
            Operand of_left[DOWN];
#pragma unroll
            for (int i = 0; i < DOWN; i++)
                of_left[i] = left_tile.load(owned_row(i), piece);
#pragma unroll
            for (int j = 0; j < ACROSS; j++) {
                Operand of_right = right_tile.load(owned_col<ACROSS>(j), piece);
#pragma unroll
                for (int i = 0; i < DOWN; i++)
                    multiply_add(sums[i][j], of_left[i], of_right);
            }
        }
        __syncthreads(); // nobody still reads the tiles that the next step overwrites
    }
}

// Calls visit(row, col, run) for each of a lane's runs that starts inside the product.
template <int ACROSS, typename Visit>
__device__ void for_each_run(Sums (&sums)[DOWN][ACROSS], int top, int left, int rows, int cols,
                             Visit visit) {
#pragma unroll
    for (int index = 0; index < DOWN * ACROSS * 8; index += RUN) {
        int i = index / 8 / ACROSS, j = index / 8 % ACROSS, element = index % 8;
        int row = top + owned_row(i) + row_of(element),
            col = left + owned_col<ACROSS>(j) + col_of(element);
        if (row < rows && col < cols)
            visit(row, col, sums[i][j].at + element);
    }
}

// A thread's share of TILE columns of a matrix of 16-bit elements: a patch of 8 by 8, which it
// transposes on the way into LDS. Columns past the last repeat it, and their sums are dropped.
struct Columns {
    static constexpr int PATCHES = TILE / 8; // side by side, and so are their threads
    const Piece *matrix;
    int rows, pitch, column;
    Piece held[8];

    __device__ Columns(const void *data, int left, int rows, int cols)
        : matrix((const Piece *)data), rows(rows), pitch(cols / 8),
          column(min(left / 8 + (int)threadIdx.x % PATCHES, pitch - 1)) {}

    __device__ void fetch(int step) {
        int top = (step * DEPTH + threadIdx.x / PATCHES) * 8;
#pragma unroll
        for (int i = 0; i < 8; i++)
            held[i] = top + i < rows ? matrix[(top + i) * pitch + column] : Piece{};
    }

    __device__ void store(Tile<TILE> &tile) const {
#pragma unroll
        for (int col = 0; col < 8; col++) {
            auto word = [&](int i) {
                return col < 2 ? held[i].x : col < 4 ? held[i].y : col < 6 ? held[i].z : held[i].w;
            };
            auto pair = [&](int i) {
                return __byte_perm(word(i), word(i + 1), col % 2 ? 0x7632 : 0x5410);
            };
            tile.at(threadIdx.x % PATCHES * 8, col, threadIdx.x / PATCHES) =
                Piece{pair(0), pair(2), pair(4), pair(6)};
        }
    }
};

__global__ void __launch_bounds__(BLOCK)
    gemm(const __hip_bfloat16 *A, const __hip_bfloat16 *B, float *C, int M, int N, int K) {
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    Sums sums[DOWN][DOWN] = {};
    multiply(sums, Columns(A, top, K, M), Columns(B, left, K, N), parts(K, 8 * DEPTH));
    for_each_run(sums, top, left, M, N, [&](int row, int col, const float *values) {
        Run<float> run;
#pragma unroll
        for (int i = 0; i < RUN; i++)
            run.at[i] = values[i];
        *(Run<float> *)(C + row * N + col) = run;
    });
}

extern "C" void solve(const __hip_bfloat16 *A, const __hip_bfloat16 *B, float *C, int M, int N,
                      int K) {
    gemm<<<dim3(parts(N, TILE), parts(M, TILE)), BLOCK>>>(A, B, C, M, N, K);
}
