// One wave for each query, with the online softmax.
//
// The lanes share out the features. For each key they add up its score with shuffles, and update a
// running maximum, a running sum and the running output, so no score is ever stored. A head is only
// a starting column and a row pitch, so nothing is copied.
//
// Next: five shuffles and two exponentials for every score, and no key is reused.
#include <hip/hip_runtime.h>

constexpr int WAVE = 32;
constexpr int BLOCK = 256;
constexpr int WAVES = BLOCK / WAVE;
constexpr int OWNED = 128 / WAVE; // features for each lane

// Every lane gets the sum over its wave.
__device__ float wave_sum(float value) {
    for (int distance = WAVE / 2; distance > 0; distance /= 2)
        value += __shfl_xor(value, distance);
    return value;
}

__global__ void attend(const float *Q, const float *K, const float *V, float *output, int N,
                       int d_model, int d) {
    int first_col = blockIdx.y * d;
    Q += first_col, K += first_col, V += first_col, output += first_col;
    int row = blockIdx.x * WAVES + threadIdx.x / WAVE, lane = threadIdx.x % WAVE;
    if (row >= N)
        return;
    // Features past the end repeat the last one, and count as zero in the query.
    int cols[OWNED];
    float query[OWNED], mixed[OWNED] = {}, maximum = -INFINITY, total = 0;
#pragma unroll
    for (int i = 0; i < OWNED; i++) {
        cols[i] = min(i * WAVE + lane, d - 1);
        query[i] = i * WAVE + lane < d ? Q[row * d_model + cols[i]] * rsqrtf(d) : 0;
    }
    for (int key = 0; key < N; key++) {
        float score = 0;
#pragma unroll
        for (int i = 0; i < OWNED; i++)
            score += query[i] * K[key * d_model + cols[i]];
        score = wave_sum(score);
        float raised = fmaxf(maximum, score);
        float shrink = __expf(maximum - raised), weight = __expf(score - raised);
        maximum = raised;
        total = total * shrink + weight;
#pragma unroll
        for (int i = 0; i < OWNED; i++)
            mixed[i] = mixed[i] * shrink + weight * V[key * d_model + cols[i]];
    }
#pragma unroll
    for (int i = 0; i < OWNED; i++)
        if (i * WAVE + lane < d)
            output[row * d_model + cols[i]] = mixed[i] / total;
}

extern "C" void solve(const float *Q, const float *K, const float *V, float *output, int N,
                      int d_model, int h) {
    attend<<<dim3((N + WAVES - 1) / WAVES, h), BLOCK>>>(Q, K, V, output, N, d_model, d_model / h);
}
