#include <cassert>
#include <cuda_runtime.h>
#include <vector>

#define CHECK(call) assert((call) == cudaSuccess)

static __constant__ int weights[4];
__device__ int total;

struct Pair {
    char tag;
    const int *values;
};

__global__ void expect_at(Pair pair, int index, int value) {
    EXPECT(pair.values[index] == value && pair.tag == 'p');
}

__global__ void sum_weights() {
    extern __shared__ int staged[];
    staged[0] = weights[0] + weights[3];
    total = staged[0];
}

static void expect(const int *values, int index, int value) {
    expect_at<<<1, 1>>>(Pair{'p', values}, index, value);
}

static void memory(cudaStream_t stream) {
    int *first, *second, *pinned;
    CHECK(cudaMalloc(&first, 16 * sizeof(int)));
    CHECK(cudaMallocAsync(&second, 16 * sizeof(int), stream));
    CHECK(cudaMallocHost(&pinned, 16 * sizeof(int)));
    for (int i = 0; i < 16; i++)
        pinned[i] = i;
    CHECK(cudaMemcpyAsync(first, pinned, 16 * sizeof(int), cudaMemcpyHostToDevice, stream));
    CHECK(cudaMemsetAsync(second, 1, 16 * sizeof(int), stream));
    expect(second, 15, 0x01010101);

    // The pointers decide the direction.
    CHECK(cudaMemcpy(second, first + 8, 2 * sizeof(int), cudaMemcpyDeviceToHost));
    expect(second, 1, 9);
    CHECK(cudaMemcpy2D(second, 8, first, 16, 8, 4, cudaMemcpyDeviceToDevice));
    expect(second, 7, 13);

    CHECK(cudaMemcpyToSymbol(weights, first + 4, sizeof weights));
    CHECK(cudaFuncSetAttribute(sum_weights, cudaFuncAttributeMaxDynamicSharedMemorySize, 1024));
    sum_weights<<<1, 1, 1024, stream>>>();
    CHECK(cudaMemcpyFromSymbol(second, total, sizeof(int), 0, cudaMemcpyDeviceToDevice));
    expect(second, 0, 11);

    std::vector<int> zeros(16);
    CHECK(cudaMemcpy(first, zeros.data(), 16 * sizeof(int), cudaMemcpyDefault));
    Pair pair = {'p', first};
    int index = 9, value = 0;
    void *arguments[] = {&pair, &index, &value};
    CHECK(cudaLaunchKernel(expect_at, 1, 1, arguments));

    CHECK(cudaFree(first));
    CHECK(cudaFreeAsync(second, stream));
    CHECK(cudaFreeHost(pinned));
    assert(cudaFree(first) == cudaErrorInvalidValue && cudaGetLastError() != cudaSuccess);
    assert(strcmp(cudaGetErrorString(cudaPeekAtLastError()), "no error") == 0);
}

static void queries() {
    int device, count, blocks, threads;
    cudaDeviceProp properties;
    CHECK(cudaGetDevice(&device));
    CHECK(cudaGetDeviceProperties(&properties, device));
    CHECK(cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, device));
    assert(count > 0 && count == properties.multiProcessorCount && properties.warpSize == 32);

    cudaFuncAttributes attributes;
    CHECK(cudaFuncGetAttributes(&attributes, expect_at));
    assert(attributes.numRegs > 0 && attributes.maxThreadsPerBlock == 1024);
    CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, expect_at, 256, 0));
    assert(blocks == properties.maxThreadsPerMultiProcessor / 256);
    CHECK(cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, expect_at));
    assert(blocks * threads == count * properties.maxThreadsPerMultiProcessor);
}

void run() {
    cudaStream_t stream;
    cudaEvent_t event;
    float milliseconds;
    CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    CHECK(cudaEventCreate(&event));
    CHECK(cudaEventRecord(event));
    CHECK(cudaStreamWaitEvent(stream, event));
    memory(stream);
    queries();
    CHECK(cudaEventElapsedTime(&milliseconds, event, event));
    CHECK(cudaStreamSynchronize(stream));
    CHECK(cudaStreamDestroy(stream));
    CHECK(cudaDeviceSynchronize());
}
