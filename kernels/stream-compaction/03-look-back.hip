// One pass, by looking back.
//
// The second step ran at the speed of memory, but moved ten bytes for each element where six will
// do. Here a tile waits in registers while its block adds up the counts that earlier tiles have
// published, as in the last step of prefix-sum. In the model it is about 2.2 times as fast.
//
// A block draws its tile's number from a counter, so every tile that it waits for has started.
#include <hip/hip_runtime.h>

constexpr int WAVE = 32;
constexpr int BLOCK = 256;
constexpr int WAVES = BLOCK / WAVE;
#ifdef __HIP_PLATFORM_AMD__
constexpr int OWNED = 64;
#else
constexpr int OWNED = 32; // nvcc would put more in memory
#endif
constexpr int TILE = BLOCK * OWNED;

// Each wave has a stretch of the tile, and reads it in order. Past the end there are zeros.
__device__ void load_tile(const float *A, int N, int tile, float (&values)[OWNED]) {
    int first = tile * TILE + threadIdx.x / WAVE * WAVE * OWNED + threadIdx.x % WAVE;
#pragma unroll
    for (int i = 0; i < OWNED; i++)
        values[i] = A[min(first + i * WAVE, N - 1)];
#pragma unroll
    for (int i = 0; i < OWNED; i++)
        values[i] = first + i * WAVE < N ? values[i] : 0;
}

// Returns how many the tile keeps, and sets how many of them come before this wave's.
__device__ int count_tile(const float (&values)[OWNED], int &before_wave) {
    __shared__ int wave_counts[WAVES];
    int in_wave = 0, total = 0, wave = threadIdx.x / WAVE;
#pragma unroll
    for (float value : values)
        in_wave += __popc((unsigned)__ballot(value > 0));
    if (threadIdx.x % WAVE == 0)
        wave_counts[wave] = in_wave;
    __syncthreads(); // each wave reads the counts of the others
    before_wave = 0;
#pragma unroll
    for (int other = 0; other < WAVES; other++) {
        before_wave += other < wave ? wave_counts[other] : 0;
        total += wave_counts[other];
    }
    return total;
}

// A wave writes what it keeps, from `place` on.
__device__ void write_wave(const float (&values)[OWNED], int place, float *out) {
    unsigned lower_lanes = (1u << threadIdx.x % WAVE) - 1;
#pragma unroll
    for (float value : values) {
        unsigned kept = __ballot(value > 0);
        if (value > 0)
            out[place + __popc(kept & lower_lanes)] = value;
        place += __popc(kept);
    }
}

// Every lane gets the sum over its wave.
__device__ int wave_sum(int value) {
    for (int distance = WAVE / 2; distance > 0; distance /= 2)
        value += __shfl_xor(value, distance);
    return value;
}

// A message is a count, with its kind in the two top bits. Zero means nothing yet.
constexpr unsigned OF_TILE = 1u << 30, OF_PREFIX = 1u << 31;

// How many the tiles before `tile` keep. A whole wave calls this; lane 0 asks the nearest tile.
__device__ int look_back(const volatile unsigned *messages, int tile) {
    int lane = threadIdx.x % WAVE, count = 0;
    unsigned with_prefix = 0;
    for (int other = tile - 1 - lane; with_prefix == 0; other -= WAVE) {
        unsigned message;
        do
            message = messages[max(other, 0)];
        while (__any(message == 0));
        message = other >= 0 ? message : OF_PREFIX;
        with_prefix = __ballot(message >= OF_PREFIX);
        if (!(with_prefix & ((1u << lane) - 1)))
            count += message % OF_TILE;
    }
    return wave_sum(count);
}

__global__ void __launch_bounds__(BLOCK)
    compact(const float *__restrict__ A, int N, float *__restrict__ out, unsigned *messages,
            unsigned *next_tile) {
    __shared__ int drawn, before_tile;
    if (threadIdx.x == 0)
        drawn = atomicAdd(next_tile, 1u);
    __syncthreads(); // every thread needs the tile's number
    int tile = drawn;

    float values[OWNED];
    load_tile(A, N, tile, values);
    int before_wave, total = count_tile(values, before_wave);
    if (threadIdx.x == 0)
        atomicExch(messages + tile, OF_TILE | total);
    if (threadIdx.x < WAVE) {
        int before = look_back(messages, tile);
        if (threadIdx.x == 0) {
            atomicExch(messages + tile, OF_PREFIX | (before + total));
            before_tile = before;
        }
    }
    __syncthreads(); // the other waves wait for the look-back
    write_wave(values, before_tile + before_wave, out);
}

extern "C" void solve(const float *A, int N, float *out) {
    int tiles = (N + TILE - 1) / TILE;
    size_t bytes = (tiles + 1) * sizeof(unsigned); // the last word is the counter
    unsigned *messages;
    hipMalloc(&messages, bytes);
    hipMemsetAsync(messages, 0, bytes, 0);
    compact<<<tiles, BLOCK>>>(A, N, out, messages, messages + tiles);
    hipFree(messages);
}
