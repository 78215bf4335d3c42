// Count once, and let each tile ask the earlier ones where its keys go.
//
// The step before reads the keys twice in each pass. Here one kernel counts all four digits, and a
// pass reads the keys only to scatter them. The series for radix-sort builds this up step by step.
//
// Gain: 7% faster in the model, and 25% on an H200.
#include <hip/hip_runtime.h>

constexpr int WAVE = 32;
constexpr int BITS = 8;
constexpr int DIGITS = 1 << BITS;
constexpr int BLOCK = DIGITS; // so that each digit has a thread
constexpr int WAVES = BLOCK / WAVE;
constexpr int OWNED = 32;
constexpr int TILE = BLOCK * OWNED;

// A negative float has all its bits flipped, and any other only its sign.
__device__ int digit_of(unsigned key, int shift) {
    key ^= (unsigned)((int)key >> 31) | 0x80000000u;
    return key >> shift & (DIGITS - 1);
}

// The sum of `value` over the threads before this one, and in `total` over the whole block.
__device__ int sum_before(int value, int &total) {
    __shared__ int wave_totals[WAVES];
    int lane = threadIdx.x % WAVE, wave = threadIdx.x / WAVE, running = value;
    for (int distance = 1; distance < WAVE; distance *= 2) {
        int earlier = __shfl_up(running, distance);
        running += lane >= distance ? earlier : 0;
    }
    __syncthreads(); // nobody still reads the totals of an earlier call
    if (lane == WAVE - 1)
        wave_totals[wave] = running;
    __syncthreads(); // every wave has written its total
    total = 0;
    for (int other = 0; other < WAVES; other++) {
        running += other < wave ? wave_totals[other] : 0;
        total += wave_totals[other];
    }
    return running - value;
}

constexpr int PASSES = 32 / BITS;

// totals[pass][digit]
__global__ void __launch_bounds__(BLOCK) count_digits(const unsigned *keys, int *totals, int N) {
    __shared__ int counts[PASSES][DIGITS];
    for (int pass = 0; pass < PASSES; pass++)
        counts[pass][threadIdx.x] = 0;
    __syncthreads(); // the counts are cleared
    for (int first = blockIdx.x * TILE + threadIdx.x; first < N; first += gridDim.x * TILE) {
        unsigned owned[OWNED];
#pragma unroll
        for (int i = 0; i < OWNED; i++)
            owned[i] = keys[min(first + i * BLOCK, N - 1)];
#pragma unroll
        for (int index = 0; index < OWNED * PASSES; index++) {
            int i = index / PASSES, pass = index % PASSES;
            atomicAdd(&counts[pass][digit_of(owned[i], pass * BITS)], first + i * BLOCK < N);
        }
    }
    __syncthreads(); // the counts are complete
    for (int pass = 0; pass < PASSES; pass++)
        atomicAdd(&totals[pass * DIGITS + threadIdx.x], counts[pass][threadIdx.x]);
}

// A message is a count of one digit, with a bit that says what it covers. 0 is no message yet.
constexpr unsigned OF_TILE = 1u << 30, OF_ALL_SO_FAR = 1u << 31;

// How many keys with this thread's digit the earlier tiles have.
__device__ int look_back(const volatile unsigned *messages, int tile) {
    int sum = 0;
    for (int other = tile - 1; other >= 0;) {
        unsigned message = messages[other * DIGITS + threadIdx.x];
        sum += message % OF_TILE;
        other = message & OF_ALL_SO_FAR ? -1 : other - (message != 0);
    }
    return sum;
}

// How many keys with this digit the wave has met before this lane's. It counts this round's too.
__device__ int rank_in_wave(int digit, int *wave_counts, unsigned *lanes_of) {
    unsigned own = 1u << threadIdx.x % WAVE;
    atomicOr(&lanes_of[digit], own);
    __syncwarp(); // every lane has set its bit
    unsigned peers = lanes_of[digit];
    int earlier = wave_counts[digit], before = __popc(peers & (own - 1));
    __syncwarp(); // every lane has read both words
    if (before == 0) {
        lanes_of[digit] = 0;
        wave_counts[digit] = earlier + __popc(peers);
    }
    __syncwarp(); // they are ready for the next round
    return earlier + before;
}

__global__ void __launch_bounds__(BLOCK, 2)
    scatter(const unsigned *keys, unsigned *sorted, const int *totals, unsigned *messages,
            int *next_tile, int N, int shift) {
    __shared__ int starts[WAVES][DIGITS], offsets[DIGITS], drawn;
    __shared__ unsigned ordered[TILE];
    if (threadIdx.x == 0)
        drawn = atomicAdd(next_tile, 1); // so that the tiles before this one have started
    for (int other = 0; other < WAVES; other++)
        starts[other][threadIdx.x] = ordered[other * DIGITS + threadIdx.x] = 0;
    __syncthreads(); // the counts are cleared
    int wave = threadIdx.x / WAVE, tile = drawn, tile_start = tile * TILE;

    // Places past the end get the largest key. They come last in the tile, and are not written.
    int first = tile_start + wave * WAVE * OWNED + threadIdx.x % WAVE, ranks[OWNED];
    unsigned owned[OWNED];
#pragma unroll
    for (int i = 0; i < OWNED; i++)
        owned[i] = keys[min(first + i * WAVE, N - 1)];
#pragma unroll
    for (int i = 0; i < OWNED; i++)
        owned[i] = first + i * WAVE < N ? owned[i] : 0x7fffffffu;
#pragma unroll
    for (int i = 0; i < OWNED; i++)
        ranks[i] = rank_in_wave(digit_of(owned[i], shift), starts[wave], ordered + wave * DIGITS);
    __syncthreads(); // every wave has counted its keys

    int digit = threadIdx.x, in_tile = 0, unused;
    for (int other = 0; other < WAVES; other++)
        in_tile += starts[other][digit];
    volatile unsigned *message = messages + tile * DIGITS + digit;
    *message = OF_TILE | in_tile;
    int start = sum_before(in_tile, unused), offset = sum_before(totals[digit], unused) - start;
    for (int other = 0; other < WAVES; other++) {
        int in_wave = starts[other][digit];
        starts[other][digit] = start;
        start += in_wave;
    }
    __syncthreads(); // the counts have become places in the tile
#pragma unroll
    for (int i = 0; i < OWNED; i++)
        ordered[starts[wave][digit_of(owned[i], shift)] + ranks[i]] = owned[i];
    int earlier = look_back(messages, tile);
    *message = OF_ALL_SO_FAR | (earlier + in_tile);
    offsets[digit] = offset + earlier;
    __syncthreads(); // the tile is in order, and each digit knows where it goes
#pragma unroll
    for (int i = 0; i < OWNED; i++) {
        int place = i * BLOCK + threadIdx.x;
        unsigned key = ordered[place], target = offsets[digit_of(key, shift)] + place;
        if (tile_start + place < N)
            sorted[target] = key;
    }
}

extern "C" void solve(float *data, int N) {
    unsigned *output = (unsigned *)data;
    const unsigned *input = output;
    int tiles = (N + TILE - 1) / TILE, *totals;
    unsigned *spare;
    size_t bytes = sizeof(int) * DIGITS * (PASSES + 1 + PASSES * tiles);
    hipMalloc(&spare, sizeof(unsigned) * N);
    hipMalloc(&totals, bytes);
    hipMemsetAsync(totals, 0, bytes, 0);
    int *next_tiles = totals + PASSES * DIGITS;
    unsigned *messages = (unsigned *)next_tiles + DIGITS;
    count_digits<<<min(tiles, 1024), BLOCK>>>(input, totals, N);
    for (int pass = 0; pass < PASSES; pass++) {
        unsigned *sorted = pass % 2 == 0 ? spare : output;
        scatter<<<tiles, BLOCK>>>(input, sorted, totals + pass * DIGITS,
                                  messages + pass * tiles * DIGITS, next_tiles + pass, N,
                                  pass * BITS);
        input = sorted;
    }
    hipFree(spare);
    hipFree(totals);
}
