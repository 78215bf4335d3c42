// Find a bar that k elements reach, and sort only what reaches it.
//
// One pass takes the maximum of each slice of the input. The k-th largest maximum is a bar that at
// least k elements reach, and usually not many more. Only the slices that reach it are read again.
// Data with many ties is still handled, just slowly.
#include <hip/hip_runtime.h>

constexpr int WAVE = 32;
constexpr int BLOCK = 256;
constexpr int SORT_BLOCK = 1024;
constexpr int TILE = 2048; // the most that one sort takes, and so the most slices
constexpr int LOADS = 8;
constexpr int CHUNK = BLOCK * LOADS;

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

// Slice s is made of the chunks s, s + gridDim.x, and so on.
__global__ void find_maxima(const float *input, float *maxima, int *count, int N) {
    __shared__ float wave_maxima[BLOCK / WAVE];
    float best = -INFINITY;
    for (int start = blockIdx.x * CHUNK; start < N; start += gridDim.x * CHUNK) {
#pragma unroll
        for (int load = 0; load < LOADS; load++)
            best = fmaxf(best, input[min(start + load * BLOCK + (int)threadIdx.x, N - 1)]);
    }
    for (int distance = WAVE / 2; distance > 0; distance /= 2)
        best = fmaxf(best, __shfl_xor(best, distance));
    if (threadIdx.x % WAVE == 0)
        wave_maxima[threadIdx.x / WAVE] = best;
    __syncthreads(); // every wave has written its maximum
    if (threadIdx.x != 0)
        return;
    for (float part : wave_maxima)
        best = fmaxf(best, part);
    maxima[blockIdx.x] = best;
    if (blockIdx.x == 0)
        *count = gridDim.x;
}

// One block writes the k largest of `*count` values, and clears the count for its next use.
__global__ void __launch_bounds__(SORT_BLOCK)
    keep_best(const float *values, int *count, float *best, int k) {
    __shared__ float tile[TILE];
    int total = *count;
    for (int done = 0, kept = 0; done < total; done += TILE - kept, kept = k) {
        int filled = min(TILE, kept + total - done), size = 1;
        while (size < max(filled, k))
            size *= 2;
        for (int index = kept + threadIdx.x; index < size; index += SORT_BLOCK)
            tile[index] = index < filled ? values[done + index - kept] : -INFINITY;
        bitonic_sort(tile, size);
    }
    for (int index = threadIdx.x; index < k; index += SORT_BLOCK)
        best[index] = tile[index];
    if (threadIdx.x == 0)
        *count = 0;
}

__global__ void collect(const float *input, const float *maxima, const float *bar,
                        float *candidates, int *count, int N) {
    if (maxima[blockIdx.x] < *bar)
        return;
    float least = *bar;
    int stride = gridDim.x * CHUNK;
    for (int start = blockIdx.x * CHUNK + blockIdx.y * stride; start < N;
         start += gridDim.y * stride) {
        int first = start + threadIdx.x;
        float values[LOADS];
#pragma unroll
        for (int load = 0; load < LOADS; load++)
            values[load] = input[min(first + load * BLOCK, N - 1)];
#pragma unroll
        for (int load = 0; load < LOADS; load++)
            if (first + load * BLOCK < N && values[load] >= least)
                candidates[atomicAdd(count, 1)] = values[load];
    }
}

extern "C" void solve(const float *input, float *output, int N, int k) {
    int chunks = (N + CHUNK - 1) / CHUNK, slices = min(chunks, TILE);
    float *maxima, *candidates;
    int *count;
    hipMalloc(&maxima, sizeof(float) * slices);
    hipMalloc(&candidates, sizeof(float) * N);
    hipMalloc(&count, sizeof(int));
    find_maxima<<<slices, BLOCK>>>(input, maxima, count, N);
    keep_best<<<1, SORT_BLOCK>>>(maxima, count, output, k);
    collect<<<dim3(slices, min(chunks / slices, 4)), BLOCK>>>(input, maxima, output + k - 1,
                                                              candidates, count, N);
    keep_best<<<1, SORT_BLOCK>>>(candidates, count, output, k);
    hipFree(maxima);
    hipFree(candidates);
    hipFree(count);
}
