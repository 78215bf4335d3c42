// Attention in parts, with the heads of a group together.
//
// The wave for each head waited for one key at a time, and took half of the step. It gives way to
// the last kernel of paged attention. The new token joins when the parts are merged, so it need not
// be in the cache. In the model it is about 1.7 times as fast.
//
// Next: each sequence reads all of the weights for itself.
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>

constexpr int WAVE = 32;
constexpr int BLOCK = 256;

struct alignas(16) Eight {
    half at[8];
};

__global__ void embed(const int *tokens, const half *embedding, half *stream, int width) {
    for (int col = threadIdx.x * 8; col < width; col += BLOCK * 8)
        *(Eight *)(stream + blockIdx.x * width + col) =
            *(const Eight *)(embedding + tokens[blockIdx.x] * width + col);
}

// Every thread gets the sum over the block.
__device__ float block_sum(float value) {
    __shared__ float of_wave[BLOCK / WAVE];
    for (int distance = WAVE / 2; distance > 0; distance /= 2)
        value += __shfl_xor(value, distance);
    __syncthreads(); // nobody still reads the sums of an earlier call
    if (threadIdx.x % WAVE == 0)
        of_wave[threadIdx.x / WAVE] = value;
    __syncthreads(); // each wave reads the sums of the others
    float sum = 0;
    for (float part : of_wave)
        sum += part;
    return sum;
}

// A block for each row.
__global__ void __launch_bounds__(BLOCK)
    rms_norm(const half *in, const half *weight, half *out, int width) {
    in += blockIdx.x * width;
    out += blockIdx.x * width;
    float squares = 0;
    for (int col = threadIdx.x * 8; col < width; col += BLOCK * 8) {
        Eight values = *(const Eight *)(in + col);
        for (half value : values.at)
            squares += __half2float(value) * __half2float(value);
    }
    float scale = rsqrtf(block_sum(squares) / width + 1e-5f);
    for (int col = threadIdx.x * 8; col < width; col += BLOCK * 8) {
        Eight values = *(const Eight *)(in + col), weights = *(const Eight *)(weight + col);
        for (int i = 0; i < 8; i++)
            values.at[i] =
                __float2half(__half2float(values.at[i]) * scale * __half2float(weights.at[i]));
        *(Eight *)(out + col) = values;
    }
}

// The cosine and sine for pair i of `pairs`. Whole turns come off first, so fast ones will do.
__device__ float2 rotation(int position, int i, int pairs) {
    constexpr float LOG2_BASE = 13.2877124f, TURN = 6.28318531f;
    float turns = position * (exp2f(-LOG2_BASE * i / pairs) / TURN);
    float angle = (turns - rintf(turns)) * TURN;
    return make_float2(__cosf(angle), __sinf(angle));
}

__device__ void rotate(half &low, half &high, float2 by) {
    float a = __half2float(low), b = __half2float(high);
    low = __float2half(a * by.x - b * by.y);
    high = __float2half(a * by.y + b * by.x);
}

// Rotates one token's queries and keys in place, and copies its keys and values to `kept`.
__device__ void rotate_token(half *qkv, half *kept, int position, int H, int G, int D) {
    __shared__ float2 rotations[64];
    unsigned pairs = D / 2, across = pairs / 4;
    if (threadIdx.x < pairs)
        rotations[threadIdx.x] = rotation(position, threadIdx.x, pairs);
    __syncthreads(); // every head needs all of the rotations
    struct alignas(8) Four {
        half at[4];
    };
    for (unsigned index = threadIdx.x; index < (H + 2 * G) * across; index += BLOCK) {
        int head = index / across, pair = index % across * 4, place = head * D + pair;
        Four low = *(Four *)(qkv + place), high = *(Four *)(qkv + place + pairs);
        if (head < H + G)
            for (int i = 0; i < 4; i++)
                rotate(low.at[i], high.at[i], rotations[pair + i]);
        half *to = head < H ? qkv + place : kept + (place - H * D);
        *(Four *)to = low;
        *(Four *)(to + pairs) = high;
    }
}

__global__ void __launch_bounds__(BLOCK)
    rotate_and_keep(half *qkv, half *fresh, const int *lengths, int H, int G, int D) {
    rotate_token(qkv + blockIdx.x * (H + 2 * G) * D, fresh + blockIdx.x * 2 * G * D,
                 lengths[blockIdx.x], H, G, D);
}

// out = in x transpose(weights), plus `residual` unless it is null. A gated product has twice
// `cols` rows of weights, and gives silu of the first half times the second.
struct Product {
    const half *in, *weights, *residual;
    half *out;
    int rows, cols, depth;
};

__device__ float silu(float x) {
    return __fdividef(x, 1 + __expf(fminf(-x, 80)));
}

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

// Every lane gets the dot product of two rows, whose length is a multiple of eight.
__device__ float wave_dot(const half *first, const half *second, int depth) {
    float sum = 0;
    for (int k = threadIdx.x % WAVE * 8; k < depth; k += WAVE * 8) {
        Eight a = *(const Eight *)(first + k), b = *(const Eight *)(second + k);
        for (int i = 0; i < 8; i++)
            sum += __half2float(a.at[i]) * __half2float(b.at[i]);
    }
    for (int distance = WAVE / 2; distance > 0; distance /= 2)
        sum += __shfl_xor(sum, distance);
    return sum;
}

template <bool GATED> __global__ void multiply(Product product) {
    int row = blockIdx.y, col = blockIdx.x * (BLOCK / WAVE) + threadIdx.x / WAVE,
        depth = product.depth;
    if (col >= product.cols)
        return;
    const half *in = product.in + row * depth;
    float sum = wave_dot(in, product.weights + col * depth, depth);
    if (GATED)
        sum = silu(sum) * wave_dot(in, product.weights + (product.cols + col) * depth, depth);
    int place = row * product.cols + col;
    if (threadIdx.x % WAVE == 0)
        product.out[place] =
            __float2half(sum + (product.residual ? __half2float(product.residual[place]) : 0));
}

template <bool GATED> void launch(Product product) {
    constexpr int WAVES = BLOCK / WAVE;
    multiply<GATED><<<dim3((product.cols + WAVES - 1) / WAVES, product.rows), BLOCK>>>(product);
}

constexpr int PAGE = 16;

struct Cache {
    const half *rows;
    const int *page_table, *lengths;
    int G, D, P;

    // The key of one token and group. Its value lies G * D further on.
    __device__ const half *key(int sequence, int token, int group) const {
        size_t row = page_table[sequence * P + token / PAGE] * PAGE + token % PAGE;
        return rows + (row * 2 * G + group) * D;
    }
};

constexpr int WIDEST = 128;

// The online softmax of one query, whose features are shared out among the lanes of a wave.
template <typename Element> struct Query {
    static constexpr int OWNED = WIDEST / WAVE;
    float features[OWNED], mixed[OWNED] = {}, maximum = -INFINITY, total = 0;
    int width;

    __device__ static int col(int i) {
        return i * WAVE + threadIdx.x % WAVE;
    }

    // Features past the end repeat the last one, and count as zero in the query.
    __device__ float feature(const Element *row, int i) const {
        return row[min(col(i), width - 1)];
    }

    __device__ Query(const Element *query, int width, float scale) : width(width) {
#pragma unroll
        for (int i = 0; i < OWNED; i++)
            features[i] = col(i) < width ? feature(query, i) * scale : 0;
    }

    __device__ float score(const Element *key) const {
        float sum = 0;
#pragma unroll
        for (int i = 0; i < OWNED; i++)
            sum += features[i] * feature(key, i);
        for (int distance = WAVE / 2; distance > 0; distance /= 2)
            sum += __shfl_xor(sum, distance);
        return sum;
    }

    __device__ void add(float score, const Element *value) {
        float raised = fmaxf(maximum, score);
        float shrink = __expf(maximum - raised), weight = __expf(score - raised);
        maximum = raised;
        total = total * shrink + weight;
#pragma unroll
        for (int i = 0; i < OWNED; i++)
            mixed[i] = mixed[i] * shrink + weight * feature(value, i);
    }

    __device__ void store(Element *output, int count) const {
#pragma unroll
        for (int i = 0; i < OWNED; i++)
            if (col(i) < count)
                output[col(i)] = mixed[i] / total;
    }
};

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

// After finish, one lane for each row calls visit(row, logarithm), with the base-2 logarithm of the
// row's sum of exponentials. That is what a merge of several parts needs.
template <int D, typename Visit>
__device__ void for_each_logarithm(const Queries<D> &queries, Visit visit) {
#pragma unroll
    for (int row = 0; row < LANE_ROWS; row++)
        if ((lane() & ROW_LANE_BITS) == 0)
            visit(row_of(2 * row), queries.maximum[row] + __log2f(queries.total[row]));
}

constexpr int PART = 256;

// A block is one wave, and takes one part of one group's keys. The queries of a sequence lie
// `pitch` apart, and PADDED is at least the width of a head.
template <int PADDED>
__global__ void __launch_bounds__(WAVE)
    attend(const half *Q, int pitch, Cache cache, half *parts, float *logarithms, int H) {
    __shared__ Tile<PAGE, PADDED, false, WAVE> keys;
    __shared__ Tile<PAGE, PADDED, true, WAVE> values;
    int D = cache.D, sequence = blockIdx.y, heads = H / cache.G, first_head = blockIdx.x * heads;
    int begin = blockIdx.z * PART, end = min(begin + PART, cache.lengths[sequence]);
    if (begin >= end)
        return;
    Operand features[PADDED / 16];
#pragma unroll
    for (int d = 0; d < PADDED; d += 16)
        features[d / 16] = load_fragment(Q + sequence * pitch + first_head * D, heads, D, D, d);

    float scale = rsqrtf(D) * LOG2_E;
    Queries<PADDED> queries;
    for (int top = begin; top < end; top += PAGE) {
        // Rows past the end repeat the last one, so that no stale value is ever multiplied.
        const half *page = cache.key(sequence, top, blockIdx.x);
        EvenRows rows = {end - top, 2 * cache.G * D};
        Copy<decltype(keys)> key_copy;
        Copy<decltype(values)> value_copy;
        key_copy.start(keys, page, rows, D);
        value_copy.start(values, page + cache.G * D, rows, D);
        key_copy.finish(keys, D);
        value_copy.finish(values, D);
        __syncthreads(); // the page is complete
        Sums scores[1] = {};
#pragma unroll
        for (int d = 0; d < PADDED; d += 16)
            multiply_add(scores[0], features[d / 16], keys.load_second(0, d));
#pragma unroll
        for (int index = 0; index < 8; index++)
            scores[0].at[index] = top + col_of(index) < end ? scores[0].at[index] : -INFINITY;
        queries.raise_maximum(scores, scale);
        Operand weights = queries.weights_of(scores[0], scale);
#pragma unroll
        for (int d = 0; d < PADDED; d += 16)
            multiply_add(queries.sums[d / 16], weights, values.load_transposed(0, d));
        __syncthreads(); // nobody still reads what the next round overwrites
    }
    auto place = [&](int row) {
        return (sequence * H + first_head + row) * gridDim.z + blockIdx.z;
    };
    queries.finish([&](int row, int col, float2 pair) {
        if (row < heads && col < D)
            *(half2 *)(parts + place(row) * D + col) = __floats2half2_rn(pair.x, pair.y);
    });
    for_each_logarithm(queries, [&](int row, float logarithm) {
        if (row < heads)
            logarithms[place(row)] = logarithm;
    });
}

// A wave for each head of each sequence. A part of the cache counts as one token, whose score is
// the logarithm of its sum and whose value is its output.
__global__ void merge(const half *qkv, const half *fresh, Cache cache, const half *parts,
                      const float *logarithms, half *mixed, int room) {
    int H = gridDim.x, G = cache.G, D = cache.D, head = blockIdx.x, sequence = blockIdx.y;
    int row = sequence * H + head, count = (cache.lengths[sequence] + PART - 1) / PART;
    Query<half> query(qkv + (sequence * (H + 2 * G) + head) * D, D, rsqrtf(D));
    const half *key = fresh + (sequence * 2 * G + head * G / H) * D;
    query.add(query.score(key), key + G * D);
#pragma unroll 4
    for (int part = row * room; part < row * room + count; part++)
        query.add(logarithms[part] / LOG2_E, parts + part * D);
    query.store(mixed + row * D, D);
}

extern "C" void solve(const int *tokens, const int *lengths, const int *page_table,
                      const half *embedding, const half *norms, const half *weights,
                      const half *cache, half *logits, half *fresh, int B, int L, int H, int G,
                      int D, int V, int P) {
    int W = H * D, projected = W + 2 * G * D;
    half *stream, *normed, *qkv, *mixed, *hidden;
    hipMalloc(&stream, B * W * sizeof(half));
    hipMalloc(&normed, B * W * sizeof(half));
    hipMalloc(&qkv, B * projected * sizeof(half));
    hipMalloc(&mixed, B * W * sizeof(half));
    hipMalloc(&hidden, B * 3 * W * sizeof(half));
    int room = (P * PAGE + PART - 1) / PART;
    half *parts;
    float *logarithms;
    hipMalloc(&parts, B * room * W * sizeof *parts);
    hipMalloc(&logarithms, B * room * H * sizeof *logarithms);
    auto attend_parts = D <= 64 ? attend<64> : attend<128>;

    embed<<<B, BLOCK>>>(tokens, embedding, stream, W);
    for (size_t layer = 0; layer < L; layer++) {
        const half *w_qkv = weights + layer * (projected + 10 * W) * W,
                   *w_out = w_qkv + projected * W;
        const half *w_gate_up = w_out + W * W, *w_down = w_gate_up + 6 * W * W;
        Cache paged = {cache + layer * B * P * PAGE * 2 * G * D, page_table, lengths, G, D, P};
        half *kept = fresh + layer * B * 2 * G * D;

        rms_norm<<<B, BLOCK>>>(stream, norms + 2 * layer * W, normed, W);
        launch<false>({normed, w_qkv, nullptr, qkv, B, projected, W});
        rotate_and_keep<<<B, BLOCK>>>(qkv, kept, lengths, H, G, D);
        attend_parts<<<dim3(G, B, room), WAVE>>>(qkv, projected, paged, parts, logarithms, H);
        merge<<<dim3(H, B), WAVE>>>(qkv, kept, paged, parts, logarithms, mixed, room);
        launch<false>({mixed, w_out, stream, stream, B, W, W});
        rms_norm<<<B, BLOCK>>>(stream, norms + (2 * layer + 1) * W, normed, W);
        launch<true>({normed, w_gate_up, nullptr, hidden, B, 3 * W, W});
        launch<false>({hidden, w_down, stream, stream, B, W, 3 * W});
    }
    rms_norm<<<B, BLOCK>>>(stream, norms + 2 * L * W, normed, W);
    launch<false>({normed, embedding, nullptr, logits, B, V, W});

    for (half *buffer : {stream, normed, qkv, mixed, hidden})
        hipFree(buffer);
    hipFree(parts);
    hipFree(logarithms);
}
