#include <hip/hip_bf16.h>
#include <hip/hip_cooperative_groups.h>
#include <hip/hip_fp16.h>
#include <hip/hip_fp8.h>
#include <hip/hip_math_constants.h>
#include <hip/hip_runtime.h>

__constant__ float scale;

template <int first, int second> __global__ void check(float *largest) {
    HIP_DYNAMIC_SHARED(float, staged)
    int lane = hipThreadIdx_x;
    EXPECT((float)__hip_fp8_e4m3((float)(lane % 8)) == lane % 8);
    staged[lane] = lane;
    cooperative_groups::this_thread_block().sync();
    EXPECT(__shfl_down(staged[lane], first) == (lane < 31 ? lane + 1 : lane));
    EXPECT(__shfl_xor_sync(0xffffffffffffffffull, lane, second) == (lane ^ 2));
    EXPECT(__lane_id() == lane && __any(true));

    float4 sum = make_float4(1, 2, 3, 4) * scale + make_float4(1, 1, 1, 1);
    sum -= 1.0f;
    EXPECT(sum.w == 8 && __bfloat162float(__hip_bfloat16(sum.x)) == 2);
    EXPECT(__half2float(__float2half(scale)) < HIP_PI_F);

    __shared__ _Float16 halves[32];
    halves[lane] = 2048;
    halves[lane] += (_Float16)scale / 2;
    __bf16 coarse = 256 + scale / 2;
    EXPECT(sizeof halves == 64 && halves[lane] == 2048 && (float)coarse == 256);

    atomicMax(largest, -5.0f - lane);
    __syncthreads();
    EXPECT(unsafeAtomicAdd(largest, 0.0f) == -5.0f);
}

void run() {
    hipDeviceProp_t properties;
    hipStream_t stream;
    int width = 0;
    float *largest, *pinned;
    hipError_t status = hipGetDeviceProperties(&properties, 0);
    hipDeviceGetAttribute(&width, hipDeviceAttributeWarpSize, 0);
    assert(status == hipSuccess && width == properties.warpSize);
    hipStreamCreate(&stream);
    hipHostMalloc(&pinned, 2 * sizeof(float));
    hipMalloc(&largest, sizeof(float));
    pinned[0] = -100;
    pinned[1] = 2;
    hipMemcpyAsync(largest, pinned, sizeof(float), hipMemcpyHostToDevice, stream);
    hipMemcpyToSymbol(HIP_SYMBOL(scale), pinned + 1, sizeof(float));
    hipLaunchKernelGGL(HIP_KERNEL_NAME(check<1, 2>), dim3(1), dim3(width), 128, stream, largest);
    hipHostFree(pinned);
    hipDeviceSynchronize();
}
