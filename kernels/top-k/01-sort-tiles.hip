// Sort tiles, keep k of each, and repeat.
//
// The top k of the whole are among the top k of each tile. A tile is at least twice as large as k,
// so every round at least halves what is left.
//
// Next: nearly all of this sorting is spent on elements that never had a chance.
#include <hip/hip_runtime.h>

constexpr int BLOCK = 512;
constexpr int TILE = 2048;

// Sorts `size` values, a power of two, into descending order. The whole block calls it.
__device__ void bitonic_sort(float *values, int size) {
    for (int run = 2; run <= size; run *= 2) {
        for (int distance = run / 2; distance > 0; distance /= 2) {
            __syncthreads(); // the step before is complete
            for (int pair = threadIdx.x; pair < size / 2; pair += blockDim.x) {
                int low = 2 * pair - (pair & (distance - 1)), high = low + distance;
                float first = values[low], second = values[high];
                bool descending = (low & run) == 0;
                values[low] = descending ? fmaxf(first, second) : fminf(first, second);
                values[high] = descending ? fminf(first, second) : fmaxf(first, second);
            }
        }
    }
    __syncthreads(); // the last step is complete
}

__global__ void keep_best(const float *input, float *output, int count, int k) {
    __shared__ float tile[TILE];
    int first = blockIdx.x * TILE, size = 1;
    while (size < TILE && size < max(count - first, k))
        size *= 2;
    for (int index = threadIdx.x; index < size; index += BLOCK)
        tile[index] = first + index < count ? input[first + index] : -INFINITY;
    bitonic_sort(tile, size);
    for (int index = threadIdx.x; index < k; index += BLOCK)
        output[blockIdx.x * k + index] = tile[index];
}

extern "C" void solve(const float *input, float *output, int N, int k) {
    int room = (N + TILE - 1) / TILE * k;
    float *scratch;
    hipMalloc(&scratch, 2 * sizeof(float) * room);
    for (int count = N, round = 0; count > 0; round++) {
        int tiles = (count + TILE - 1) / TILE;
        float *kept = tiles == 1 ? output : scratch + round % 2 * room;
        keep_best<<<tiles, BLOCK>>>(input, kept, count, k);
        input = kept;
        count = tiles == 1 ? 0 : tiles * k;
    }
    hipFree(scratch);
}
