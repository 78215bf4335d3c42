// Eight points for each thread, and sums in LDS.
//
// The first step queued at its atomics. Now a block adds its points in LDS, and passes on each
// centre's sum once. That leaves the search. Without the |p|^2 that all centres share, a distance
// is two multiply-adds. Keeping an index would cost more than that, so a thread keeps only the best
// group of eight centres, and looks through that group again at the end. In the model it is about 7
// times as fast.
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
                 int *__restrict__ labels, const float *__restrict__ centre_x,
                 const float *__restrict__ centre_y, Sum *__restrict__ sums, int count, int k) {
    __shared__ float4 centres[GROUP][BLOCK / GROUP];
    __shared__ Sum own_sums[BLOCK];
    int own = threadIdx.x, first = blockIdx.x * TILE + threadIdx.x;
    float cx = centre_x[min(own, k - 1)], cy = centre_y[min(own, k - 1)];
    centres[own % GROUP][own / GROUP] =
        make_float4(-2 * cx, -2 * cy, own < k ? cx * cx + cy * cy : INFINITY, 0);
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
            members[member] = centres[member][group];
#pragma unroll
        for (int i = 0; i < OWNED; i++) {
            float least = best[i];
#pragma unroll
            for (float4 member : members)
                least = fminf(least, score(member, x[i], y[i]));
            best_group[i] = least < best[i] ? group : best_group[i];
            best[i] = least;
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
    hipMalloc(&sums, sizeof(Sum) * k);
    hipMemsetAsync(sums, 0, sizeof(Sum) * k, 0);
    hipMemcpyAsync(final_centroid_x, initial_centroid_x, sizeof(float) * k, hipMemcpyDeviceToDevice,
                   0);
    hipMemcpyAsync(final_centroid_y, initial_centroid_y, sizeof(float) * k, hipMemcpyDeviceToDevice,
                   0);
    for (int round = 0; round < max_iterations; round++) {
        label_points<<<(sample_size + TILE - 1) / TILE, BLOCK>>>(
            data_x, data_y, labels, final_centroid_x, final_centroid_y, sums, sample_size, k);
        move_centres<<<1, k>>>(sums, final_centroid_x, final_centroid_y);
    }
    hipFree(sums);
}
