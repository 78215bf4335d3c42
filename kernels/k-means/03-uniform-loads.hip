// Take the centres from scalar registers.
//
// The second step's profile shows LDS as the limit: it hands every lane its own copy of the same
// centre. A small kernel now prepares the centres in memory. Their address is the same for the
// whole wave, so the scalar unit loads them. In the model it is about 1.2 times as fast, and the
// vector unit is the limit.
//
// NVIDIA's cards have no scalar unit, and an H200 takes 7% longer than for the step before.
#include <hip/hip_runtime.h>

constexpr int BLOCK = 256; // at least k
constexpr int OWNED = 8;
constexpr int GROUP = 8;
constexpr int TILE = BLOCK * OWNED;

struct Sum {
    float x, y;
    int count;
};

__device__ void add(Sum *sum, Sum part) {
    atomicAdd(&sum->x, part.x);
    atomicAdd(&sum->y, part.y);
    atomicAdd(&sum->count, part.count);
}

// A centre c is kept as (-2 c.x, -2 c.y, |c|^2).
__device__ float score(float4 centre, float x, float y) {
    return fmaf(centre.x, x, fmaf(centre.y, y, centre.z));
}

__global__ void __launch_bounds__(BLOCK)
    label_points(const float *__restrict__ data_x, const float *__restrict__ data_y,
                 int *__restrict__ labels, const float4 *__restrict__ prepared,
                 Sum *__restrict__ sums, int count, int k) {
    __shared__ float4 centres[GROUP][BLOCK / GROUP];
    __shared__ Sum own_sums[BLOCK];
    int own = threadIdx.x, first = blockIdx.x * TILE + threadIdx.x;

    centres[own % GROUP][own / GROUP] = prepared[own];
    own_sums[own] = {};
    float x[OWNED], y[OWNED], best[OWNED];
    int best_group[OWNED] = {};
#pragma unroll
    for (int i = 0; i < OWNED; i++) {
        x[i] = data_x[min(first + i * BLOCK, count - 1)];
        y[i] = data_y[min(first + i * BLOCK, count - 1)];
        best[i] = INFINITY;
    }
    __syncthreads(); // the centres are in LDS

    for (int group = 0; group * GROUP < k; group++) {
        float4 members[GROUP];
#pragma unroll
        for (int member = 0; member < GROUP; member++)
            members[member] = prepared[group * GROUP + member];
        float least[OWNED];
#pragma unroll
        for (int member = 0; member < GROUP; member++)
#pragma unroll
            for (int i = 0; i < OWNED; i++)
                least[i] =
                    fminf(member == 0 ? best[i] : least[i], score(members[member], x[i], y[i]));
#pragma unroll
        for (int i = 0; i < OWNED; i++) {
            best_group[i] = least[i] < best[i] ? group : best_group[i];
            best[i] = least[i];
        }
    }
#pragma unroll
    for (int i = 0; i < OWNED; i++) {
        int label = 0;
#pragma unroll
        for (int member = GROUP - 1; member >= 0; member--)
            if (score(centres[member][best_group[i]], x[i], y[i]) == best[i])
                label = best_group[i] * GROUP + member;
        if (first + i * BLOCK < count) {
            labels[first + i * BLOCK] = label;
            add(own_sums + label, {x[i], y[i], 1});
        }
    }
    __syncthreads(); // the block's sums are complete
    if (own_sums[own].count > 0)
        add(sums + own, own_sums[own]);
}

// The places past k get a centre that never wins.
__global__ void prepare_centres(const float *centre_x, const float *centre_y, float4 *prepared,
                                int k) {
    int own = threadIdx.x;
    float x = centre_x[min(own, k - 1)], y = centre_y[min(own, k - 1)];
    prepared[own] = make_float4(-2 * x, -2 * y, own < k ? x * x + y * y : INFINITY, 0);
}

// Also clears the sums for the next round.
__global__ void move_centres(Sum *sums, float *centre_x, float *centre_y) {
    Sum sum = sums[threadIdx.x];
    if (sum.count > 0) {
        centre_x[threadIdx.x] = sum.x / sum.count;
        centre_y[threadIdx.x] = sum.y / sum.count;
    }
    sums[threadIdx.x] = {};
}

extern "C" void solve(const float *data_x, const float *data_y, int *labels,
                      float *initial_centroid_x, float *initial_centroid_y, float *final_centroid_x,
                      float *final_centroid_y, int sample_size, int k, int max_iterations) {
    Sum *sums;
    float4 *prepared;
    hipMalloc(&prepared, sizeof(float4) * BLOCK);
    hipMalloc(&sums, sizeof(Sum) * k);
    hipMemsetAsync(sums, 0, sizeof(Sum) * k, 0);
    hipMemcpyAsync(final_centroid_x, initial_centroid_x, sizeof(float) * k, hipMemcpyDeviceToDevice,
                   0);
    hipMemcpyAsync(final_centroid_y, initial_centroid_y, sizeof(float) * k, hipMemcpyDeviceToDevice,
                   0);
    for (int round = 0; round < max_iterations; round++) {
        prepare_centres<<<1, BLOCK>>>(final_centroid_x, final_centroid_y, prepared, k);
        label_points<<<(sample_size + TILE - 1) / TILE, BLOCK>>>(data_x, data_y, labels, prepared,
                                                                 sums, sample_size, k);
        move_centres<<<1, k>>>(sums, final_centroid_x, final_centroid_y);
    }
    hipFree(sums);
    hipFree(prepared);
}
