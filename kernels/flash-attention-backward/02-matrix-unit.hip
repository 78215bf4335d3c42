// The same two passes, on the matrix unit.
//
// A wave owns 16 rows of one side, and the block stages the other side in LDS. Scores come out with
// the wave's own rows as their rows, which is just how the next product wants them, so P and dS
// never leave their lanes. The worked kernels of gemm-f16 introduce fragments.
//
// Gain: 27 times as fast in the model, and 26 times on an H200.
//
// Next: the last products read their tiles by columns, two bytes at a time, and the scores are
// computed twice.
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>

constexpr int WAVE = 32;

// A fragment is a 16 x 16 matrix spread over a wave. Each lane has eight of its elements, and
// row_of and col_of say which.
struct alignas(16) Operand {
    unsigned pairs[4]; // of halves
};

struct Sums {
    float at[8];
};

__device__ int lane() {
    return threadIdx.x % WAVE;
}

#ifdef __HIP_PLATFORM_AMD__
__device__ int row_of(int element) {
    return lane() % 16;
}

__device__ int col_of(int element) {
    return lane() / 16 * 8 + element;
}

// sums += a x transpose(b). RDNA4's WMMA gives each lane a piece of a column; with the operands
// swapped, that is a piece of a row, and the sums are laid out as the operands are.
__device__ void multiply_add(Sums &sums, Operand a, Operand b) {
    using Halves = _Float16 __attribute__((ext_vector_type(8)));
    using Floats = float __attribute__((ext_vector_type(8)));
    Floats result = __builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12(
        __builtin_bit_cast(Halves, b), __builtin_bit_cast(Halves, a),
        __builtin_bit_cast(Floats, sums));
    sums = __builtin_bit_cast(Sums, result);
}
#else
__device__ int row_of(int element) {
    return lane() / 4 + element / 2 % 2 * 8;
}

__device__ int col_of(int element) {
    return lane() % 4 * 2 + element % 2 + element / 4 * 8;
}

// sums += a x transpose(b). NVIDIA's instruction (sm_80 or later) makes eight columns at a time.
__device__ void multiply_add(Sums &sums, Operand a, Operand b) {
#pragma unroll
    for (int side = 0; side < 2; side++) {
        float *sum = sums.at + 4 * side;
        asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
            "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
            : "+f"(sum[0]), "+f"(sum[1]), "+f"(sum[2]), "+f"(sum[3])
            : "r"(a.pairs[0]), "r"(a.pairs[1]), "r"(a.pairs[2]), "r"(a.pairs[3]),
              "r"(b.pairs[side]), "r"(b.pairs[side + 2]));
    }
}
#endif

__device__ unsigned pair_of(half low, half high) {
    return __half_as_ushort(low) | (unsigned)__half_as_ushort(high) << 16;
}

// The fragment at `corner` of a matrix whose rows are PITCH halves apart.
template <int PITCH> __device__ Operand load_fragment(const half *corner) {
    Operand operand;
#pragma unroll
    for (int index = 0; index < 8; index += 2)
        operand.pairs[index / 2] =
            *(const unsigned *)(corner + row_of(index) * PITCH + col_of(index));
    return operand;
}

// The fragment whose elements are element(row, col).
template <typename Element> __device__ Operand gather(Element element) {
    Operand operand;
#pragma unroll
    for (int index = 0; index < 8; index += 2)
        operand.pairs[index / 2] = pair_of(element(row_of(index), col_of(index)),
                                           element(row_of(index + 1), col_of(index + 1)));
    return operand;
}

constexpr int WAVES = 4;
constexpr int BLOCK = WAVES * WAVE;
constexpr int TILE = WAVES * 16; // rows of each side that a block holds

// Every lane gets the sum over its wave.
__device__ float wave_sum(float value) {
    for (int distance = WAVE / 2; distance > 0; distance /= 2)
        value += __shfl_xor(value, distance);
    return value;
}

// One wave for each query.
__global__ void find_deltas(const half *O, const half *dO, float *deltas, int rows, int D) {
    int row = blockIdx.x * WAVES + threadIdx.x / WAVE;
    if (row >= rows)
        return;
    float sum = 0;
    for (int col = threadIdx.x % WAVE; col < D; col += WAVE)
        sum += __half2float(O[(size_t)row * D + col]) * __half2float(dO[(size_t)row * D + col]);
    sum = wave_sum(sum);
    if (threadIdx.x % WAVE == 0)
        deltas[row] = sum;
}

// What one side of the product has. Queries have Q and dO, and keys have K and V.
struct Side {
    const half *scored, *paired;
};

struct Pass {
    Side own, other;
    const float *L, *deltas;
    half *by_scored, *by_value; // dQ and nothing, or dK and dV
    int S, causal;
};

// Rows past the end repeat the last one. They are masked, or not stored.
template <int D>
__device__ void copy_rows(half (&tile)[TILE][D + 8], const half *matrix, int top, int S) {
#pragma unroll
    for (int first = 0; first < TILE * D / 8; first += BLOCK) {
        int row = (first + threadIdx.x) / (D / 8), col = (first + threadIdx.x) % (D / 8) * 8;
        *(uint4 *)&tile[row][col] = *(const uint4 *)(matrix + min(top + row, S - 1) * D + col);
    }
}

__device__ Operand to_halves(const Sums &sums) {
    Operand operand;
#pragma unroll
    for (int index = 0; index < 8; index += 2)
        operand.pairs[index / 2] =
            pair_of(__float2half(sums.at[index]), __float2half(sums.at[index + 1]));
    return operand;
}

template <int D>
__device__ void store(half *matrix, const Sums (&sums)[D / 16], float factor, int top, int S) {
#pragma unroll
    for (int index = 0; index < D / 2; index += 2) {
        int row = top + row_of(index % 8), col = index / 8 * 16 + col_of(index % 8);
        const float *pair = sums[index / 8].at + index % 8;
        if (row < S)
            *(half2 *)(matrix + row * D + col) =
                __floats2half2_rn(pair[0] * factor, pair[1] * factor);
    }
}

template <int D, bool OWNS_KEYS> __global__ void __launch_bounds__(BLOCK) differentiate(Pass pass) {
    __shared__ __align__(16) half scored[TILE][D + 8], paired[TILE][D + 8];
    __shared__ __align__(16) float logs[TILE],
        deltas[TILE]; // of the queries, whichever side they are
    int S = pass.S, head = blockIdx.y * S, wave_row = threadIdx.x / WAVE * 16;
    int top = (OWNS_KEYS ? blockIdx.x : gridDim.x - 1 - blockIdx.x) * TILE; // the longest first
    auto stage = [&](Side side, int first, bool are_queries) {
        copy_rows<D>(scored, side.scored + (size_t)head * D, first, S);
        copy_rows<D>(paired, side.paired + (size_t)head * D, first, S);
        if (are_queries && threadIdx.x < TILE) {
            logs[threadIdx.x] = pass.L[head + min(first + (int)threadIdx.x, S - 1)];
            deltas[threadIdx.x] = pass.deltas[head + min(first + (int)threadIdx.x, S - 1)];
        }
        __syncthreads(); // the tiles are complete
    };
    stage(pass.own, top, !OWNS_KEYS);
    Operand own_scored[D / 16], own_paired[D / 16];
#pragma unroll
    for (int d = 0; d < D; d += 16) {
        own_scored[d / 16] = load_fragment<D + 8>(&scored[wave_row][d]);
        own_paired[d / 16] = load_fragment<D + 8>(&paired[wave_row][d]);
    }

    Sums by_scored[D / 16] = {}, by_value[D / 16] = {};
    int end = pass.causal && !OWNS_KEYS ? min(top + TILE, S) : S;
    for (int start = pass.causal && OWNS_KEYS ? top : 0; start < end; start += TILE) {
        __syncthreads(); // nobody still reads the tiles that this round overwrites
        stage(pass.other, start, OWNS_KEYS);
        for (int strip = 0; strip < min(TILE, end - start); strip += 16) {
            Sums weights = {}, slopes = {};
#pragma unroll
            for (int d = 0; d < D; d += 16) {
                multiply_add(weights, own_scored[d / 16], load_fragment<D + 8>(&scored[strip][d]));
                multiply_add(slopes, own_paired[d / 16], load_fragment<D + 8>(&paired[strip][d]));
            }
#pragma unroll
            for (int index = 0; index < 8; index++) {
                int own = wave_row + row_of(index), other = strip + col_of(index);
                int query = OWNS_KEYS ? other : own, ahead = start + other - (top + own);
                bool hidden =
                    (start + other >= S) | (pass.causal & (OWNS_KEYS ? ahead < 0 : ahead > 0));
                float weight = __expf(weights.at[index] * rsqrtf(D) - logs[query]);
                weights.at[index] = hidden ? 0 : weight;
                slopes.at[index] = weights.at[index] * (slopes.at[index] - deltas[query]);
            }
            Operand of_weights = to_halves(weights), of_slopes = to_halves(slopes);
#pragma unroll
            for (int d = 0; d < D; d += 16) {
                multiply_add(by_scored[d / 16], of_slopes, gather([&](int col, int row) {
                                 return scored[strip + row][d + col];
                             }));
                if (OWNS_KEYS)
                    multiply_add(by_value[d / 16], of_weights, gather([&](int col, int row) {
                                     return paired[strip + row][d + col];
                                 }));
            }
        }
    }
    store<D>(pass.by_scored + (size_t)head * D, by_scored, rsqrtf(D), top + wave_row, S);
    if (OWNS_KEYS)
        store<D>(pass.by_value + (size_t)head * D, by_value, 1, top + wave_row, S);
}

extern "C" void solve(const half *Q, const half *K, const half *V, const half *O, const half *dO,
                      const float *L, half *dQ, half *dK, half *dV, int B, int H, int S, int D,
                      int causal) {
    int rows = B * H * S;
    float *deltas;
    hipMalloc(&deltas, sizeof(float) * rows);
    find_deltas<<<(rows + WAVES - 1) / WAVES, BLOCK>>>(O, dO, deltas, rows, D);
    Side queries = {Q, dO}, keys = {K, V};
    auto for_queries = D == 64 ? differentiate<64, false> : differentiate<128, false>;
    auto for_keys = D == 64 ? differentiate<64, true> : differentiate<128, true>;
    dim3 grid((S + TILE - 1) / TILE, B * H);
    for_queries<<<grid, BLOCK>>>(Pass{queries, keys, L, deltas, dQ, nullptr, S, causal});
    for_keys<<<grid, BLOCK>>>(Pass{keys, queries, L, deltas, dK, dV, S, causal});
    hipFree(deltas);
}
