// A few lanes share a row, and hold it in registers.
//
// The row is read once, in short runs. Each round, the lanes find their own best and compare notes
// by shuffles, and the winner is struck out. Lane j of the team keeps the j-th choice, so the
// results go out side by side.
#include <hip/hip_runtime.h>

constexpr int BLOCK = 256;

// A team has at least k lanes.
template <int TEAM, int OWNED>
__global__ void gate(const float *logits, float *topk_weights, int *topk_indices, int M, int E,
                     int k) {
    int token = (blockIdx.x * BLOCK + threadIdx.x) / TEAM, member = threadIdx.x % TEAM;
    // Lanes past the last token repeat it, because every lane must take part in the shuffles.
    const float *row = logits + min(token, M - 1) * E;
    float values[OWNED];
#pragma unroll
    for (int i = 0; i < OWNED; i++) {
        float value = row[min(i * TEAM + member, E - 1)];
        values[i] = i * TEAM + member < E ? value : -INFINITY;
    }

    float top = 0, total = 0, own_weight = 0;
    int own_expert = 0;
    for (int place = 0; place < k; place++) {
        float best = values[0];
        int expert = member;
#pragma unroll
        for (int i = 1; i < OWNED; i++) {
            expert = values[i] > best ? i * TEAM + member : expert;
            best = fmaxf(best, values[i]);
        }
        for (int distance = TEAM / 2; distance > 0; distance /= 2) {
            float rival = __shfl_xor(best, distance);
            int rival_expert = __shfl_xor(expert, distance);
            bool loses = (rival > best) | ((rival == best) & (rival_expert < expert));
            expert = loses ? rival_expert : expert;
            best = fmaxf(best, rival);
        }
#pragma unroll
        for (int i = 0; i < OWNED; i++)
            values[i] = i * TEAM + member == expert ? -INFINITY : values[i];
        top = place == 0 ? best : top;
        float weight = __expf(best - top);
        total += weight;
        own_weight = place == member ? weight : own_weight;
        own_expert = place == member ? expert : own_expert;
    }
    if (token < M && member < k) {
        topk_weights[token * k + member] = own_weight / total;
        topk_indices[token * k + member] = own_expert;
    }
}

extern "C" void solve(const float *logits, float *topk_weights, int *topk_indices, int M, int E,
                      int k) {
    int team = E <= 64 && k <= 4 ? 4 : 8; // a smaller one spends less on shuffles
    auto kernel = team == 4 ? gate<4, 16> : E <= 64 ? gate<8, 8> : gate<8, 32>;
    kernel<<<(M * team + BLOCK - 1) / BLOCK, BLOCK>>>(logits, topk_weights, topk_indices, M, E, k);
}
