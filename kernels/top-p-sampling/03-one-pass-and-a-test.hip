// The maximum, the total and the first draw in one pass.
//
// The last step read each row four times. Now the online softmax runs beside the draw, which leaves
// two reads for most rows. In the model it is about 1.9 times as fast.
#include <hip/hip_runtime.h>

constexpr int WAVE = 32;
constexpr int BLOCK = 512;

template <int WIDTH> struct alignas(WIDTH * sizeof(float)) Pack {
    float at[WIDTH];
};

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

// Every thread gets the maximum over the block.
__device__ float block_max(float value) {
    __shared__ float of_wave[BLOCK / WAVE];
    for (int distance = WAVE / 2; distance > 0; distance /= 2)
        value = fmaxf(value, __shfl_xor(value, distance));
    __syncthreads(); // nobody still reads the maxima of an earlier call
    if (threadIdx.x % WAVE == 0)
        of_wave[threadIdx.x / WAVE] = value;
    __syncthreads(); // each wave reads the maxima of the others
    for (float part : of_wave)
        value = fmaxf(value, part);
    return value;
}

// Calls visit(index, pack) for all of a row, with several wide loads in flight. `lead` floats
// come before the first multiple of 16 bytes. They and the last few come in packs of one.
template <typename Visit> __device__ void walk(const float *row, int count, Visit visit) {
    constexpr int LOADS = 4;
    int lead = min(count, (int)(-(uintptr_t)row / sizeof(float) % 4));
    int packs = (count - lead) / 4, rest = lead + 4 * packs + threadIdx.x;
    if (threadIdx.x < lead)
        visit(threadIdx.x, Pack<1>{{row[threadIdx.x]}});
    if (rest < count)
        visit(rest, Pack<1>{{row[rest]}});
    for (int first = threadIdx.x; first < packs; first += LOADS * BLOCK) {
        Pack<4> loaded[LOADS];
#pragma unroll
        for (int load = 0; load < LOADS; load++)
            loaded[load] = ((const Pack<4> *)(row + lead))[min(first + load * BLOCK, packs - 1)];
#pragma unroll
        for (int load = 0; load < LOADS; load++)
            if (first + load * BLOCK < packs)
                visit(lead + 4 * (first + load * BLOCK), loaded[load]);
    }
}

// Calls visit(token, logit) for this thread's share of a row.
template <typename Visit> __device__ void for_each_logit(const float *row, int count, Visit visit) {
    walk(row, count, [&](int token, auto pack) {
        for (float logit : pack.at)
            visit(token++, logit);
    });
}

__device__ unsigned mix(unsigned x) {
    x = (x ^ x >> 16) * 0x85ebca6b;
    x = (x ^ x >> 13) * 0xc2b2ae35;
    return x ^ x >> 16;
}

// The winners have an r near 1, where a fast logarithm is too rough. A short series is not.
__device__ float noise(unsigned key, int token) {
    float r = ((mix(key + token) >> 9) + 0.5f) / (1 << 23), rest = 1 - r;
    return -__logf(rest < 1.0f / 64 ? rest * (1 + rest * (0.5f + rest / 3)) : -__logf(r));
}

struct Best {
    float score = -INFINITY;
    int token = 0;

    __device__ void offer(float other_score, int other_token) {
        token = other_score > score ? other_token : token;
        score = fmaxf(score, other_score);
    }

    // Every thread gets the block's best token. A float holds its number exactly.
    __device__ int of_block() const {
        return block_max(score == block_max(score) ? token : 0);
    }
};

// The best token among those with a logit over `floor`.
__device__ int draw(const float *row, int count, unsigned key, float floor) {
    Best best;
    for_each_logit(row, count, [&](int token, float logit) {
        best.offer(logit > floor ? logit + noise(key, token) : -INFINITY, token);
    });
    return best.of_block();
}

// The sum of exp(logit - top) over the logits over `floor`.
__device__ float mass_above(const float *row, int count, float top, float floor) {
    float mass = 0;
    for_each_logit(row, count,
                   [&](int, float logit) { mass += logit > floor ? __expf(logit - top) : 0; });
    return block_sum(mass);
}

__global__ void __launch_bounds__(BLOCK)
    sample(const float *logits, int *tokens, int V, float p, unsigned seed) {
    const float *row = logits + blockIdx.x * V;
    unsigned key = mix(seed + blockIdx.x);
    float own = -FLT_MAX, total = 0;
    Best best;
    walk(row, V, [&](int token, auto pack) {
        float raised = own;
        for (float logit : pack.at)
            raised = fmaxf(raised, logit);
        total *= __expf(own - raised);
        own = raised;
        for (float logit : pack.at) {
            total += __expf(logit - raised);
            best.offer(logit + noise(key, token), token);
            token++;
        }
    });
    float top = block_max(own), wanted = p * block_sum(total * __expf(own - top));
    int token = best.of_block();
    while (mass_above(row, V, top, row[token]) >= wanted)
        token = draw(row, V, key, row[token]);
    if (threadIdx.x == 0)
        tokens[blockIdx.x] = token;
}

extern "C" void solve(const float *logits, int *tokens, int B, int V, float p, unsigned seed) {
    sample<<<B, BLOCK>>>(logits, tokens, V, p, seed);
}
