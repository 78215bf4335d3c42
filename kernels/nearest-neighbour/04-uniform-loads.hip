// Take the candidates from scalar registers.
//
// In the third step, LDS handed every lane its own copy of the same candidate, and few instructions
// issued in pairs. A load whose address is the same for the whole wave goes to the scalar unit, and
// the arithmetic reads it from there. With a thread's four points worked on side by side, the model
// has it about 1.4 times as fast.
//
// NVIDIA's cards have no scalar unit, and an H200 takes 10% longer than for the step before.
#include <hip/hip_runtime.h>

constexpr int BLOCK = 128;
constexpr int OWNED = 4;
constexpr int TILE = BLOCK * OWNED;
constexpr int GROUP = 8;

// A distance's bits above an index. The least such word has the least distance, and then index.
using Match = unsigned long long;

__device__ float4 load_point(const float *points, int index) {
    return make_float4(points[3 * index], points[3 * index + 1], points[3 * index + 2], 0);
}

__device__ float squared_distance(float4 first, float4 second) {
    float dx = first.x - second.x, dy = first.y - second.y, dz = first.z - second.z;
    return fmaf(dx, dx, fmaf(dy, dy, dz * dz));
}

// For a ragged tile, and for a block's own points, each of which must skip itself.
__device__ void search_each(const float4 *candidates, const float4 (&own)[OWNED],
                            float (&best)[OWNED], int (&nearest)[OWNED]) {
#pragma unroll 4
    for (int place = 0; place < TILE; place++) {
        float4 candidate = candidates[place];
#pragma unroll
        for (int i = 0; i < OWNED; i++) {
            float distance = squared_distance(own[i], candidate);
            bool wins = distance < best[i] &&
                        (blockIdx.x != blockIdx.y || place != i * BLOCK + threadIdx.x);
            best[i] = wins ? distance : best[i];
            nearest[i] = wins ? place : nearest[i];
        }
    }
}

// `tile` has the same candidates, in memory.
__device__ void search_groups(const float *tile, const float4 *candidates,
                              const float4 (&own)[OWNED], float (&best)[OWNED],
                              int (&nearest)[OWNED]) {
    int best_group[OWNED] = {};
    for (int group = 0; group < TILE; group += GROUP) {
        float4 members[GROUP];
#pragma unroll
        for (int member = 0; member < GROUP; member++)
            members[member] = load_point(tile + 3 * group, member);
        float least[OWNED];
#pragma unroll
        for (int member = 0; member < GROUP; member++)
#pragma unroll
            for (int i = 0; i < OWNED; i++)
                least[i] = fminf(member == 0 ? best[i] : least[i],
                                 squared_distance(own[i], members[member]));
#pragma unroll
        for (int i = 0; i < OWNED; i++) {
            best_group[i] = least[i] < best[i] ? group : best_group[i];
            best[i] = least[i];
        }
    }
#pragma unroll
    for (int i = 0; i < OWNED; i++)
#pragma unroll
        for (int member = GROUP - 1; member >= 0; member--)
            if (squared_distance(own[i], candidates[best_group[i] + member]) == best[i])
                nearest[i] = best_group[i] + member;
}

__global__ void __launch_bounds__(BLOCK)
    search(const float *__restrict__ points, Match *matches, int N) {
    __shared__ float4 candidates[TILE];
    int first = blockIdx.x * TILE + threadIdx.x, start = blockIdx.y * TILE, nearest[OWNED] = {};
    float4 own[OWNED];
    float best[OWNED];
#pragma unroll
    for (int i = 0; i < OWNED; i++) {
        int place = i * BLOCK + threadIdx.x;
        float4 candidate = load_point(points, min(start + place, N - 1));
        candidate.x = start + place < N ? candidate.x : INFINITY;
        candidates[place] = candidate;
        own[i] = load_point(points, min(first + i * BLOCK, N - 1));
        best[i] = INFINITY;
    }
    __syncthreads(); // the candidates are in LDS
    if (blockIdx.x == blockIdx.y || start + TILE > N)
        search_each(candidates, own, best, nearest);
    else
        search_groups(points + 3 * start, candidates, own, best, nearest);
#pragma unroll
    for (int i = 0; i < OWNED; i++)
        if (first + i * BLOCK < N)
            atomicMin(matches + first + i * BLOCK,
                      (Match)__float_as_uint(best[i]) << 32 | (start + nearest[i]));
}

__global__ void take_indices(const Match *matches, int *indices, int N) {
    int index = blockIdx.x * BLOCK + threadIdx.x;
    if (index < N)
        indices[index] = (int)matches[index];
}

extern "C" void solve(const float *points, int *indices, int N) {
    int tiles = (N + TILE - 1) / TILE;
    Match *matches;
    hipMalloc(&matches, sizeof(Match) * N);
    hipMemsetAsync(matches, 0xff, sizeof(Match) * N, 0);
    search<<<dim3(tiles, tiles), BLOCK>>>(points, matches, N);
    take_indices<<<(N + BLOCK - 1) / BLOCK, BLOCK>>>(matches, indices, N);
    hipFree(matches);
}
