// A block for each pair of tiles, with two bodies for each thread.
//
// The second step left the arithmetic units idle. Here the sources are split among blocks as well,
// which fills the card. One read of LDS serves two pairs that do not depend on each other, so their
// instructions can issue in pairs. Atomics join the blocks' sums. In the model it is about 2.5
// times as fast.
#include <hip/hip_runtime.h>

constexpr int BLOCK = 128;
constexpr int OWNED = 2;
constexpr int TILE = BLOCK * OWNED;

// The fourth number is the mass.
__device__ float4 load_body(const float *positions, const float *masses, int index) {
    return make_float4(positions[3 * index], positions[3 * index + 1], positions[3 * index + 2],
                       masses[index]);
}

// rsqrtf also takes care of subnormal numbers, which the softening rules out.
__device__ float reciprocal_root(float value) {
#ifdef __HIP_PLATFORM_AMD__
    return __builtin_amdgcn_rsqf(value);
#else
    float root;
    asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(root) : "f"(value));
    return root;
#endif
}

__device__ void add_pull(float3 &sum, float4 own, float4 other, float softening_squared) {
    float dx = other.x - own.x, dy = other.y - own.y, dz = other.z - own.z;
    float squared = fmaf(dx, dx, fmaf(dy, dy, fmaf(dz, dz, softening_squared)));
    float inverse = reciprocal_root(squared), weight = other.w * inverse * (inverse * inverse);
    sum = make_float3(fmaf(weight, dx, sum.x), fmaf(weight, dy, sum.y), fmaf(weight, dz, sum.z));
}

__global__ void __launch_bounds__(BLOCK)
    attract(const float *__restrict__ positions, const float *__restrict__ masses,
            float *__restrict__ accelerations, int N, float softening) {
    __shared__ float4 sources[TILE];
    int first = blockIdx.x * TILE + threadIdx.x;
    float4 own[OWNED];
    float3 sums[OWNED] = {};
#pragma unroll
    for (int i = 0; i < OWNED; i++) {
        int place = i * BLOCK + threadIdx.x, index = blockIdx.y * TILE + place;
        float4 source = load_body(positions, masses, min(index, N - 1));
        source.w = index < N ? source.w : 0;
        sources[place] = source;
        own[i] = load_body(positions, masses, min(first + i * BLOCK, N - 1));
    }
    __syncthreads(); // the sources are in LDS
#pragma unroll 4
    for (int place = 0; place < TILE; place++) {
        float4 source = sources[place];
#pragma unroll
        for (int i = 0; i < OWNED; i++)
            add_pull(sums[i], own[i], source, softening * softening);
    }
#pragma unroll
    for (int i = 0; i < OWNED; i++)
        if (int index = first + i * BLOCK; index < N) {
            atomicAdd(accelerations + 3 * index, sums[i].x);
            atomicAdd(accelerations + 3 * index + 1, sums[i].y);
            atomicAdd(accelerations + 3 * index + 2, sums[i].z);
        }
}

extern "C" void solve(const float *positions, const float *masses, float *accelerations, int N,
                      float softening) {
    int tiles = (N + TILE - 1) / TILE;
    hipMemsetAsync(accelerations, 0, sizeof(float) * 3 * N, 0);
    attract<<<dim3(tiles, tiles), BLOCK>>>(positions, masses, accelerations, N, softening);
}
