// One thread for each token.
//
// It looks for the maximum k times. A candidate must rank below the last one chosen, so nothing has
// to be marked as taken.
//
// Next: the lanes of a wave read addresses a whole row apart, k times over.
#include <hip/hip_runtime.h>

constexpr int BLOCK = 256;

__global__ void gate(const float *logits, float *topk_weights, int *topk_indices, int M, int E,
                     int k) {
    int index = blockIdx.x * BLOCK + threadIdx.x;
    if (index >= M)
        return;
    const float *row = logits + index * E;
    float *weights = topk_weights + index * k, top = 0, total = 0, last = INFINITY;
    for (int place = 0, last_expert = -1; place < k; place++) {
        float best = -INFINITY;
        int best_expert = 0;
        for (int expert = 0; expert < E; expert++) {
            bool left = row[expert] < last || (row[expert] == last && expert > last_expert);
            if (left && row[expert] > best) {
                best = row[expert];
                best_expert = expert;
            }
        }
        last = best;
        last_expert = best_expert;
        top = place == 0 ? best : top;
        weights[place] = expf(best - top);
        total += weights[place];
        topk_indices[index * k + place] = best_expert;
    }
    for (int place = 0; place < k; place++)
        weights[place] /= total;
}

extern "C" void solve(const float *logits, float *topk_weights, int *topk_indices, int M, int E,
                      int k) {
    gate<<<(M + BLOCK - 1) / BLOCK, BLOCK>>>(logits, topk_weights, topk_indices, M, E, k);
}
