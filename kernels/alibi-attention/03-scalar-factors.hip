// Take the keys and values from scalar registers.
//
// The last step was bound by LDS, which hands every lane its own copy of the same factors. Here the
// lanes of a wave differ only in their queries, four each, so a key or a value is uniform: the
// scalar unit loads it once, and the multiply-add reads it from there. The waves share out the keys
// in the first product and the features in the second, and only the weights pass through LDS. A
// small kernel first transposes the queries, so that their loads coalesce. In the model it is about
// 2.1 times as fast.
//
// NVIDIA's cards have no scalar unit. There the same loads are broadcast from the cache, and an
// H200 takes 1.5 times as long as for the step before.
#include <hip/hip_runtime.h>

constexpr int WAVE = 32;
constexpr int WAVES = 8;
constexpr int BLOCK = WAVES * WAVE;
constexpr int TILE_QUERIES = 4 * WAVE; // every wave has all of them, four in each lane
constexpr int KEYS = 8;                // for each wave
constexpr int TILE_KEYS = WAVES * KEYS;
constexpr float LOG2_E = 1.44269504f;

// The bare instruction. exp2f adds several more to get subnormal results right.
__device__ float power_of_two(float exponent) {
#ifdef __HIP_PLATFORM_AMD__
    return __builtin_amdgcn_exp2f(exponent);
#else
    asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(exponent));
    return exponent;
#endif
}

struct alignas(16) Four {
    float at[4];
};

__device__ int wave_number() {
#ifdef __HIP_PLATFORM_AMD__
    return __builtin_amdgcn_readfirstlane(threadIdx.x / WAVE); // so that it is known to be uniform
#else
    return threadIdx.x / WAVE;
#endif
}

// Copies tile x of the queries of head y to `turned`, scaled, feature by feature. A head starts
// `head_step` after the last one, and its rows lie `pitch` apart.
__global__ void turn(const float *Q, float *turned, int rows, int d, int pitch, int head_step) {
    __shared__ float patch[TILE_QUERIES][WAVE + 1];
    Q += blockIdx.y * head_step;
    turned += (blockIdx.y * gridDim.x + blockIdx.x) * d * TILE_QUERIES;
    int left = blockIdx.z * WAVE;
#pragma unroll
    for (int first = 0; first < TILE_QUERIES; first += WAVES) {
        int row = first + threadIdx.x / WAVE, col = threadIdx.x % WAVE;
        patch[row][col] =
            Q[min((int)blockIdx.x * TILE_QUERIES + row, rows - 1) * pitch + min(left + col, d - 1)];
    }
    __syncthreads(); // the patch is complete
    for (int col = threadIdx.x / TILE_QUERIES; col < min(WAVE, d - left);
         col += BLOCK / TILE_QUERIES)
        turned[(left + col) * TILE_QUERIES + threadIdx.x % TILE_QUERIES] =
            patch[threadIdx.x % TILE_QUERIES][col] * (rsqrtf(d) * LOG2_E);
}

// Rows of `d` floats that lie `pitch` apart.
struct Head {
    const float *K, *V;
    float *output;
    int queries, d, pitch;
};

// Neighbours in a row that the whole wave loads. Unless it is a single one, `d` is a multiple of 8.
template <int COUNT> struct alignas(COUNT % 4 == 0 ? 16 : 4) Run {
    float at[COUNT];
};

// Scalar loads return in any order, so a wait is for all of them. This keeps a batch together.
__device__ void end_of_loads() {
#ifdef __HIP_PLATFORM_AMD__
    __builtin_amdgcn_sched_barrier(0);
#endif
}

// This wave's keys from `first` on, against this lane's queries. Keys past `end` repeat the last.
template <int DEPTH>
__device__ void add_scores(float (&scores)[KEYS][4], const Four *queries, Head head, int first,
                           int end) {
#pragma unroll 1
    for (int k = 0; k < head.d; k += DEPTH) {
        Four features[DEPTH];
        Run<DEPTH> keys[KEYS];
#pragma unroll
        for (int j = 0; j < KEYS; j++)
            keys[j] = *(const Run<DEPTH> *)(head.K + k +
                                            (unsigned)(min(first + j, end - 1) * head.pitch));
#pragma unroll
        for (int step = 0; step < DEPTH; step++)
            features[step] = (queries + k * WAVE)[step * WAVE];
        end_of_loads();
#pragma unroll
        for (int step = 0; step < DEPTH; step++) {
#pragma unroll
            for (int index = 0; index < KEYS * 4; index++)
                scores[index / 4][index % 4] +=
                    keys[index / 4].at[step] * features[step].at[index % 4];
        }
    }
}

// Adds the weighted values from `first` on, in the features from `left`.
template <int FEATURES>
__device__ void add_values(float (&mixed)[FEATURES][4], const Four *weights, Head head, int left,
                           int first, int end) {
    constexpr int BATCH = FEATURES > 8 ? 4 : 8;
#pragma unroll 1
    for (int start = 0; start < min(TILE_KEYS, end - first); start += BATCH) {
        Four factors[BATCH];
        Run<FEATURES> values[BATCH];
#pragma unroll
        for (int j = 0; j < BATCH; j++) {
            values[j] =
                *(const Run<FEATURES> *)(head.V + left +
                                         (unsigned)(min(first + start + j, end - 1) * head.pitch));
            factors[j] = weights[(start + j) * WAVE];
        }
        end_of_loads();
#pragma unroll
        for (int j = 0; j < BATCH; j++) {
#pragma unroll
            for (int index = 0; index < FEATURES * 4; index++)
                mixed[index / 4][index % 4] += values[j].at[index / 4] * factors[j].at[index % 4];
        }
    }
}

// The tile of queries from `top`, against the keys from `begin` to `end`. adjust(score, query, key)
// gives a final score, in base 2. Each wave has FEATURES of the output's.
template <int FEATURES, typename Adjust>
__device__ void attend_tile(const float *turned, Head head, int top, int begin, int end,
                            Adjust adjust) {
    __shared__ Four weights[TILE_KEYS][WAVE], of_wave[WAVES][WAVE];
    int wave = wave_number(), lane = threadIdx.x % WAVE, query = top + 4 * lane;
    // A run of features that would pass the end moves back.
    int own = (blockIdx.z * WAVES + wave) * FEATURES, left = min(own, head.d - FEATURES);
    float mixed[FEATURES][4] = {};
    Four maximum = {{-FLT_MAX, -FLT_MAX, -FLT_MAX, -FLT_MAX}}, total = {};

    for (int first = begin; first < end; first += TILE_KEYS) {
        float scores[KEYS][4] = {};
        add_scores<FEATURES == 1 ? 1 : 8>(scores, (const Four *)turned + lane, head,
                                          first + wave * KEYS, end);
        Four raised = maximum;
#pragma unroll
        for (int index = 0; index < KEYS * 4; index++) {
            int j = index / 4, i = index % 4, key = first + wave * KEYS + j;
            scores[j][i] = key < end ? adjust(scores[j][i], query + i, key) : -INFINITY;
            raised.at[i] = fmaxf(raised.at[i], scores[j][i]);
        }
        of_wave[wave][lane] = raised;
        __syncthreads(); // the maxima are complete, and nobody still reads the last weights
#pragma unroll
        for (int index = 0; index < WAVES * 4; index++)
            raised.at[index % 4] =
                fmaxf(raised.at[index % 4], of_wave[index / 4][lane].at[index % 4]);
#pragma unroll
        for (int i = 0; i < 4; i++) {
            float shrink = power_of_two(maximum.at[i] - raised.at[i]);
            total.at[i] *= shrink; // it covers this wave's keys only, until the end
            for (float (&sums)[4] : mixed)
                sums[i] *= shrink;
        }
        maximum = raised;
#pragma unroll
        for (int j = 0; j < KEYS; j++) {
            Four weight;
#pragma unroll
            for (int i = 0; i < 4; i++)
                total.at[i] += weight.at[i] = power_of_two(scores[j][i] - raised.at[i]);
            weights[wave * KEYS + j][lane] = weight;
        }
        __syncthreads(); // the weights are complete, and nobody still reads the maxima
        add_values(mixed, &weights[0][lane], head, left, first, end);
    }
    of_wave[wave][lane] = total;
    __syncthreads(); // each wave reads the totals of the others
#pragma unroll
    for (int i = 0; i < 4; i++) {
        float sum = 0;
        for (int other = 0; other < WAVES; other++)
            sum += of_wave[other][lane].at[i];
        float factor = 1 / sum;
#pragma unroll
        for (int col = 0; col < FEATURES; col++)
            if (query + i < head.queries && left + col >= own)
                head.output[(query + i) * head.pitch + left + col] = mixed[col][i] * factor;
    }
}

template <int FEATURES>
__global__ void __launch_bounds__(BLOCK)
    attend(const float *__restrict__ turned, const float *__restrict__ K,
           const float *__restrict__ V, float *__restrict__ output, int M, int N, int d,
           float slope) {
    int top = blockIdx.x * TILE_QUERIES;
    attend_tile<FEATURES>(
        turned + top * d, {K, V, output, M, d, d}, top, 0, N,
        [=](float score, int query, int key) { return score + slope * (query - key); });
}

extern "C" void solve(const float *Q, const float *K, const float *V, float *output, int M, int N,
                      int d, float alpha) {
    int tiles = (M + TILE_QUERIES - 1) / TILE_QUERIES;
    float *turned;
    hipMalloc(&turned, tiles * TILE_QUERIES * d * sizeof *turned);
    turn<<<dim3(tiles, 1, (d + WAVE - 1) / WAVE), BLOCK>>>(Q, turned, M, d, d, 0);
    // Widths that are no multiple of 8 are right but slow: a block has 8 of their features.
    auto kernel = d % 8 != 0 ? attend<1> : d <= 64 ? attend<8> : d <= 96 ? attend<12> : attend<16>;
    int slices = d % 8 != 0 ? (d + WAVES - 1) / WAVES : 1;
    kernel<<<dim3(tiles, 1, slices), BLOCK>>>(turned, K, V, output, M, N, d, alpha * LOG2_E);
    hipFree(turned);
}
