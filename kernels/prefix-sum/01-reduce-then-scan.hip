// Reduce, then scan.
//
// Each output depends on all earlier inputs, yet the work splits. Give every thread a chunk and add
// it up. The prefix sums of those totals, the same problem on far fewer numbers, say what comes
// before each chunk. Then every thread scans its own chunk from that start. The end of a launch is
// the barrier between the stages.
//
// Next: neighbouring threads are a whole chunk apart, so no access is coalesced.
#include <hip/hip_runtime.h>

constexpr int BLOCK = 256;
constexpr int CHUNK = 128;

__global__ void sum_chunks(const float *input, float *totals, int N) {
    int chunk = blockIdx.x * BLOCK + threadIdx.x;
    int begin = chunk * CHUNK, end = min(begin + CHUNK, N);
    if (begin >= N)
        return;
    float total = 0;
    for (int index = begin; index < end; index++)
        total += input[index];
    totals[chunk] = total;
}

__global__ void scan_chunks(const float *input, const float *scanned_totals, float *output, int N) {
    int chunk = blockIdx.x * BLOCK + threadIdx.x;
    int begin = chunk * CHUNK, end = min(begin + CHUNK, N);
    if (begin >= N)
        return;
    float before = chunk > 0 ? scanned_totals[chunk - 1] : 0;
    float running = 0;
    for (int index = begin; index < end; index++) {
        running += input[index];
        output[index] = before + running;
    }
}

// `output` may be `input`.
static void scan(const float *input, float *output, int N) {
    int chunks = (N + CHUNK - 1) / CHUNK;
    int blocks = (chunks + BLOCK - 1) / BLOCK;
    float *totals = nullptr;
    if (chunks > 1) {
        hipMalloc(&totals, chunks * sizeof(float));
        sum_chunks<<<blocks, BLOCK>>>(input, totals, N);
        scan(totals, totals, chunks);
    }
    scan_chunks<<<blocks, BLOCK>>>(input, totals, output, N);
    hipFree(totals);
}

extern "C" void solve(const float *input, float *output, int N) {
    scan(input, output, N);
}
