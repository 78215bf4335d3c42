// One wave for each row of a gradient.
//
// dQ sums over keys, and dK and dV over queries. The two jobs mirror each other, so one kernel does
// either: a wave owns a row of one side, walks over the rows of the other, and computes each weight
// afresh. Nothing needs an atomic.
//
// Next: ten shuffles for every pair of rows, and the matrix unit stands idle.
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>

constexpr int WAVE = 32;
constexpr int BLOCK = 256;
constexpr int WAVES = BLOCK / WAVE;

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

template <int D, bool OWNS_KEYS> __global__ void differentiate(Pass pass) {
    constexpr int OWNED = D / WAVE;
    int own = blockIdx.x * WAVES + threadIdx.x / WAVE, head = blockIdx.y * pass.S;
    if (own >= pass.S)
        return;
    auto place = [&](int row, int i) {
        return (size_t)(head + row) * D + i * WAVE + threadIdx.x % WAVE;
    };
    auto load = [&](float (&values)[OWNED], const half *matrix, int row) {
#pragma unroll
        for (int i = 0; i < OWNED; i++)
            values[i] = __half2float(matrix[place(row, i)]);
    };
    float own_scored[OWNED], own_paired[OWNED], by_scored[OWNED] = {}, by_value[OWNED] = {};
    load(own_scored, pass.own.scored, own);
    load(own_paired, pass.own.paired, own);

    int first = pass.causal && OWNS_KEYS ? own : 0,
        end = pass.causal && !OWNS_KEYS ? own + 1 : pass.S;
    for (int other = first; other < end; other++) {
        float scored[OWNED], paired[OWNED], score = 0, change = 0;
        load(scored, pass.other.scored, other);
        load(paired, pass.other.paired, other);
#pragma unroll
        for (int i = 0; i < OWNED; i++) {
            score += own_scored[i] * scored[i];
            change += own_paired[i] * paired[i];
        }
        int query = head + (OWNS_KEYS ? other : own);
        float weight = __expf(wave_sum(score) * rsqrtf(D) - pass.L[query]);
        float slope = weight * (wave_sum(change) - pass.deltas[query]);
#pragma unroll
        for (int i = 0; i < OWNED; i++) {
            by_scored[i] += slope * scored[i];
            by_value[i] += weight * paired[i];
        }
    }
#pragma unroll
    for (int i = 0; i < OWNED; i++) {
        pass.by_scored[place(own, i)] = __float2half(by_scored[i] * rsqrtf(D));
        if (OWNS_KEYS)
            pass.by_value[place(own, i)] = __float2half(by_value[i]);
    }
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
    dim3 grid((S + WAVES - 1) / WAVES, B * H);
    for_queries<<<grid, BLOCK>>>(Pass{queries, keys, L, deltas, dQ, nullptr, S, causal});
    for_keys<<<grid, BLOCK>>>(Pass{keys, queries, L, deltas, dK, dV, S, causal});
    hipFree(deltas);
}
