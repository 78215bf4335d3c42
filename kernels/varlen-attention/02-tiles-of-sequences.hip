// Flash attention on the matrix unit, with the tiles of all sequences in one list.
//
// A wave for each query was bound by its loads, two bytes to a lane for one score at a time. Now a
// block takes 128 queries of one sequence. The host does not know the lengths, but there are at
// most T / 128 + B tiles, and each block counts along the lengths to find its own. Within a
// sequence the longest tile goes first. The blocks that are left over clear the rows after the last
// sequence. In the model it is about 130 times as fast.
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

// Eight halves, moved by one instruction. Clang keeps an array of its own vectors in registers more
// reliably than an array of structs.
#ifdef __HIP_PLATFORM_AMD__
using Piece = unsigned __attribute__((ext_vector_type(4)));
#else
using Piece = uint4;
#endif

// A tile in LDS. TRANSPOSED says that its fragments will be read with load_transposed.
template <int ROWS, int COLS, bool TRANSPOSED, int THREADS> struct alignas(16) Tile {
    // Each thread copies this many pieces of eight halves, one under the other.
    static constexpr int PIECES = ROWS * COLS / 8 / THREADS;
    __device__ static int piece_row(int index) {
        return threadIdx.x / (COLS / 8) * PIECES + index;
    }
    __device__ static int piece_col() {
        return threadIdx.x % (COLS / 8) * 8;
    }

#ifdef __HIP_PLATFORM_AMD__
    // Padded so that a fragment's reads miss each other.
    half at[ROWS][COLS + (TRANSPOSED ? 16 : 8)];

    // A lane's eight elements lie side by side.
    __device__ Operand load(int top, int left) const {
        return *(const Operand *)&at[top + row_of(0)][left + col_of(0)];
    }
    __device__ Operand load_second(int top, int left) const {
        return load(top, left);
    }

    // RDNA4 cannot transpose on the way out of LDS, so do it on the way in. Each 4 x 8 patch is
    // stored column by column: its first row holds columns 0 and 1, its second 2 and 3, and so on.
    __device__ void store(const Piece (&pieces)[PIECES]) {
        static_assert(!TRANSPOSED || PIECES % 4 == 0, "a thread must hold whole patches");
        using Halves = _Float16 __attribute__((ext_vector_type(8)));
#pragma unroll
        for (int index = 0; index < PIECES; index++) {
            Halves stored = __builtin_bit_cast(Halves, pieces[index]);
#pragma unroll
            for (int place = 0; TRANSPOSED && place < 8; place++) {
                Halves row = __builtin_bit_cast(Halves, pieces[index / 4 * 4 + place % 4]);
                stored[place] = row[index % 4 * 2 + place / 4];
            }
            *(Halves *)&at[piece_row(index)][piece_col()] = stored;
        }
    }

    __device__ void clear() {
        for (int index = 0; index < PIECES; index++)
            *(Piece *)&at[piece_row(index)][piece_col()] = Piece{};
    }

    __device__ Operand load_transposed(int top, int left) const {
        int column = row_of(0);
        int row = top + col_of(0) + column % 8 / 2, col = left + column / 8 * 8 + column % 2 * 4;
        uint2 upper = *(const uint2 *)&at[row][col], lower = *(const uint2 *)&at[row + 4][col];
        return {{upper.x, upper.y, lower.x, lower.y}};
    }
#else
    half at[ROWS][COLS + 8];

    __device__ unsigned address(int row, int col) const {
        return __cvta_generic_to_shared(&at[row][col]);
    }

    // ldmatrix reads four 8 x 8 matrices. Each lane names one of their 32 rows.
    __device__ Operand load(int top, int left) const {
        Operand a;
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(a.pairs[0]), "=r"(a.pairs[1]), "=r"(a.pairs[2]), "=r"(a.pairs[3])
                     : "r"(address(top + lane() % 16, left + lane() / 16 * 8)));
        return a;
    }

    // The same fragment, in the registers where multiply_add wants its second operand.
    __device__ Operand load_second(int top, int left) const {
        Operand b;
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %2, %1, %3}, [%4];"
                     : "=r"(b.pairs[0]), "=r"(b.pairs[1]), "=r"(b.pairs[2]), "=r"(b.pairs[3])
                     : "r"(address(top + lane() / 16 * 8 + lane() % 8, left + lane() / 8 % 2 * 8)));
        return b;
    }

    __device__ Operand load_transposed(int top, int left) const {
        Operand b;
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %2, %1, %3}, [%4];"
                     : "=r"(b.pairs[0]), "=r"(b.pairs[1]), "=r"(b.pairs[2]), "=r"(b.pairs[3])
                     : "r"(address(top + lane() % 16, left + lane() / 16 * 8)));
        return b;
    }
#endif
};

// A thread's share of a tile, on its way from memory to LDS. The tile's row r starts bytes_to(r)
// after `first`: offsets of 32 bits from an address that the wave shares are the cheapest. The
// columns from `cols` on become zeros.
template <typename Tile> struct Copy {
    template <typename BytesTo>
    __device__ static const Piece *source(const half *first, BytesTo bytes_to, int index,
                                          int cols) {
        unsigned bytes = bytes_to(Tile::piece_row(index)) + 2 * min(Tile::piece_col(), cols - 8);
        return (const Piece *)((const char *)first + bytes);
    }

#ifdef __HIP_PLATFORM_AMD__
    Piece pieces[Tile::PIECES];

    template <typename BytesTo>
    __device__ void start(Tile &, const half *first, BytesTo bytes_to, int cols) {
#pragma unroll
        for (int index = 0; index < Tile::PIECES; index++)
            pieces[index] = *source(first, bytes_to, index, cols);
        // To save registers, the compiler would move these loads down to their first use.
        __builtin_amdgcn_sched_barrier(0);
    }

    __device__ void finish(Tile &tile, int cols) {
        if (Tile::piece_col() < cols)
            tile.store(pieces);
        else
            tile.clear();
    }
#else
    template <typename BytesTo>
    __device__ void start(Tile &tile, const half *first, BytesTo bytes_to, int cols) {
#pragma unroll
        for (int index = 0; index < Tile::PIECES; index++) {
            unsigned target = tile.address(Tile::piece_row(index), Tile::piece_col());
            asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(target),
                         "l"(source(first, bytes_to, index, cols)),
                         "r"(Tile::piece_col() < cols ? 16 : 0)
                         : "memory");
        }
    }

    __device__ void finish(Tile &, int) {
        asm volatile("cp.async.wait_all;" ::: "memory");
    }
#endif
};

#ifdef __HIP_PLATFORM_AMD__
constexpr int LANE_ROWS = 1;           // the rows in which a lane has elements
constexpr int ROW_LANE_BITS = 0b10000; // lanes that differ only in these bits share their rows
#else
constexpr int LANE_ROWS = 2;
constexpr int ROW_LANE_BITS = 0b00011;
#endif

// Combines a value over the lanes that share a row.
template <typename Combine> __device__ float across_row(float value, Combine combine) {
#pragma unroll
    for (int bit = 1; bit < WAVE; bit *= 2)
        if (ROW_LANE_BITS & bit)
            value = combine(value, __shfl_xor(value, bit));
    return value;
}

// The bare instruction. exp2f adds several more to get subnormal results right.
__device__ float power_of_two(float exponent) {
#ifdef __HIP_PLATFORM_AMD__
    return __builtin_amdgcn_exp2f(exponent);
#else
    asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(exponent));
    return exponent;
#endif
}

constexpr float LOG2_E = 1.44269504f;

// The online softmax of 16 queries, and D features of their outputs.
template <int D> struct Queries {
    static constexpr float SLACK = 8; // weights may reach 2^8, far below half's limit of 65504
    Sums sums[D / 16] = {};
    float maximum[LANE_ROWS], total[LANE_ROWS] = {}; // a total covers this lane's columns only

    __device__ Queries() {
        for (float &value : maximum)
            value = -INFINITY;
    }

    __device__ static int lane_row(int element) {
        return element / 2 % LANE_ROWS;
    }

    // Makes the totals and the sums relative to a new maximum, if these scores need one. A score
    // times `scale` is an exponent of two.
    template <int COUNT> __device__ void raise_maximum(const Sums (&scores)[COUNT], float scale) {
        float largest[LANE_ROWS];
#pragma unroll
        for (int row = 0; row < LANE_ROWS; row++)
            largest[row] = -INFINITY;
#pragma unroll
        for (int index = 0; index < COUNT * 8; index++)
            largest[lane_row(index)] =
                fmaxf(largest[lane_row(index)], scores[index / 8].at[index % 8]);

        bool outgrown = false;
#pragma unroll
        for (int row = 0; row < LANE_ROWS; row++)
            outgrown |= largest[row] * scale > maximum[row] + SLACK;
        if (!__any(outgrown))
            return;

        float shrink[LANE_ROWS];
#pragma unroll
        for (int row = 0; row < LANE_ROWS; row++) {
            float raised = across_row(largest[row], [](float a, float b) { return fmaxf(a, b); });
            raised = fmaxf(raised * scale, maximum[row]);
            shrink[row] = power_of_two(maximum[row] - raised);
            maximum[row] = raised;
            total[row] *= shrink[row];
        }
#pragma unroll
        for (int index = 0; index < D / 2; index++)
            sums[index / 8].at[index % 8] *= shrink[lane_row(index)];
    }

    // Sums and operands have the same layout, so the weights never leave their lanes.
    __device__ Operand weights_of(const Sums &scores, float scale) {
        Operand weights;
#pragma unroll
        for (int index = 0; index < 8; index += 2) {
            int row = lane_row(index);
            float low = power_of_two(scores.at[index] * scale - maximum[row]);
            float high = power_of_two(scores.at[index + 1] * scale - maximum[row]);
            total[row] += low + high;
            half2 pair = __floats2half2_rn(low, high);
            memcpy(&weights.pairs[index / 2], &pair, sizeof pair);
        }
        return weights;
    }

    // Calls visit(row, col, pair) for the outputs, two neighbours at a time.
    template <typename Visit> __device__ void finish(Visit visit) {
        float factor[LANE_ROWS];
#pragma unroll
        for (int row = 0; row < LANE_ROWS; row++) {
            total[row] = across_row(total[row], [](float a, float b) { return a + b; });
            factor[row] = 1 / total[row];
        }
#pragma unroll
        for (int index = 0; index < D / 2; index += 2) {
            const float *sum = sums[index / 8].at + index % 8;
            float by = factor[lane_row(index)];
            visit(row_of(index % 8), index / 8 * 16 + col_of(index % 8),
                  make_float2(sum[0] * by, sum[1] * by));
        }
    }
};

// Rows that lie `pitch` halves apart. Those from `count` on repeat the last one.
struct EvenRows {
    int count, pitch;

    __device__ unsigned operator()(int row) const {
#ifdef __HIP_PLATFORM_AMD__
        return __umul24(min(row, count - 1),
                        2 * pitch); // four times as fast as a full multiplication
#else
        return min(row, count - 1) * 2 * pitch;
#endif
    }
};

// A fragment of a matrix in memory, with zeros in the columns from `cols` on. Rows past the end
// repeat the last one.
__device__ Operand load_fragment(const half *matrix, int rows, int cols, int pitch, int left) {
    Operand fragment;
#pragma unroll
    for (int pair = 0; pair < 4; pair++) {
        int row = min(row_of(2 * pair), rows - 1), col = left + col_of(2 * pair);
        unsigned loaded = *(const unsigned *)(matrix + row * pitch + min(col, cols - 2));
        fragment.pairs[pair] = col < cols ? loaded : 0;
    }
    return fragment;
}

constexpr int TILE_QUERIES = 128;
constexpr int KEYS = 64;

// Hides the keys after each query, which takes in those past the end. Most tiles have none.
template <int COUNT> __device__ void mask(Sums (&scores)[COUNT], int top, int first_key) {
    if (first_key + COUNT * 16 <= top + 1)
        return;
#pragma unroll
    for (int index = 0; index < COUNT * 8; index++)
        if (first_key + index / 8 * 16 + col_of(index % 8) > top + row_of(index % 8))
            scores[index / 8].at[index % 8] = -INFINITY;
}

// D is at least the width of a head.
template <int D> struct Tiles {
    // Each wave keeps as many groups of 16 queries as its registers hold.
    static constexpr int GROUPS = 128 / D, THREADS = TILE_QUERIES / 16 / GROUPS * WAVE;
    Tile<KEYS, D, false, THREADS> keys;
    Tile<KEYS, D, true, THREADS> values;

    __device__ void score(Sums (&scores)[GROUPS][KEYS / 16],
                          const Operand (&queries)[GROUPS][D / 16]) const {
#pragma unroll
        for (int d = 0; d < D; d += 16) {
#pragma unroll
            for (int key = 0; key < KEYS; key += 16) {
                Operand fragment = keys.load_second(key, d);
#pragma unroll
                for (int group = 0; group < GROUPS; group++)
                    multiply_add(scores[group][key / 16], queries[group][d / 16], fragment);
            }
        }
    }

    __device__ void add_values(int key, const Operand (&weights)[GROUPS],
                               Queries<D> (&groups)[GROUPS]) const {
#pragma unroll
        for (int d = 0; d < D; d += 16) {
            Operand fragment = values.load_transposed(key, d);
#pragma unroll
            for (int group = 0; group < GROUPS; group++)
                multiply_add(groups[group].sums[d / 16], weights[group], fragment);
        }
    }
};

// One head of one sequence. Rows past its end repeat the last one: such keys are masked, and such
// queries are not stored.
struct Head {
    const half *Q, *K, *V;
    half *O;
    int length, width, pitch;
};

template <int D> __device__ void attend_tile(Head head, int top) {
    constexpr int GROUPS = Tiles<D>::GROUPS;
    __shared__ Tiles<D> tiles;
    auto group_top = [&](int group) {
        return top + (int)(threadIdx.x / WAVE * GROUPS + group) * 16;
    };
    auto start_copy = [&](auto &copy, auto &tile, const half *matrix, int first) {
        copy.start(tile, matrix + first * head.pitch, EvenRows{head.length - first, head.pitch},
                   head.width);
    };
    Copy<decltype(tiles.keys)> key_copy;
    Copy<decltype(tiles.values)> value_copy;
    start_copy(key_copy, tiles.keys, head.K, 0);
    Operand queries[GROUPS][D / 16];
#pragma unroll
    for (int index = 0; index < GROUPS * D / 16; index++) {
        int group = index % GROUPS, step = index / GROUPS,
            first = min(group_top(group), head.length - 1);
        queries[group][step] = load_fragment(head.Q + first * head.pitch, head.length - first,
                                             head.width, head.pitch, step * 16);
    }

    float scale = rsqrtf(head.width) * LOG2_E;
    int end = min(top + TILE_QUERIES, head.length);
    Queries<D> groups[GROUPS];
    for (int start = 0; start < end; start += KEYS) {
        key_copy.finish(tiles.keys, head.width);
        __syncthreads(); // the keys are complete, and nobody still reads the last values
        start_copy(value_copy, tiles.values, head.V, start);
        Sums scores[GROUPS][KEYS / 16] = {};
        tiles.score(scores, queries);

        value_copy.finish(tiles.values, head.width);
        __syncthreads(); // the values are complete, and nobody still reads the keys
        if (start + KEYS < end)
            start_copy(key_copy, tiles.keys, head.K, start + KEYS);
#pragma unroll
        for (int group = 0; group < GROUPS; group++) {
            mask(scores[group], group_top(group), start);
            groups[group].raise_maximum(scores[group], scale);
        }
#pragma unroll
        for (int key = 0; key < KEYS; key += 16) {
            Operand weights[GROUPS];
#pragma unroll
            for (int group = 0; group < GROUPS; group++)
                weights[group] = groups[group].weights_of(scores[group][key / 16], scale);
            tiles.add_values(key, weights, groups);
        }
    }
#pragma unroll
    for (int group = 0; group < GROUPS; group++)
        groups[group].finish([&](int row, int col, float2 pair) {
            row += group_top(group);
            if (row < head.length && col < head.width)
                *(half2 *)(head.O + row * head.pitch + col) = __floats2half2_rn(pair.x, pair.y);
        });
}

template <int D>
__global__ void __launch_bounds__(Tiles<D>::THREADS)
    attend(const half *Q, const half *K, const half *V, const int *lengths, half *O, int T, int B,
           int width) {
    int pitch = gridDim.x * width, tile = blockIdx.y, start = 0, length = 0, tiles = 0,
        sequence = 0;
    for (; sequence < B; sequence++, start += length, tile -= tiles) {
        length = min(lengths[sequence], T - start);
        tiles = (length + TILE_QUERIES - 1) / TILE_QUERIES;
        if (tile < tiles)
            break;
    }
    int offset = start * pitch + blockIdx.x * width;
    if (sequence < B) {
        attend_tile<D>({Q + offset, K + offset, V + offset, O + offset, length, width, pitch},
                       (tiles - 1 - tile) * TILE_QUERIES);
        return;
    }
    int row = tile * TILE_QUERIES + threadIdx.x;
    for (int col = 0; threadIdx.x < TILE_QUERIES && start + row < T && col < width; col += 8)
        *(Piece *)(O + offset + row * pitch + col) = Piece{};
}

extern "C" void solve(const half *Q, const half *K, const half *V, const int *lengths, half *O,
                      int T, int B, int H, int S, int D) {
    auto kernel = D <= 64 ? attend<64> : attend<128>;
    int threads = D <= 64 ? Tiles<64>::THREADS : Tiles<128>::THREADS;
    kernel<<<dim3(H, T / TILE_QUERIES + B + 1), threads>>>(Q, K, V, lengths, O, T, B, D);
}
