#include <crt/host_defines.h>
#include <cuda/cmath>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <cuda_pipeline.h>
#include <math_constants.h>

__device__ __half half_sums[2];
__device__ __nv_bfloat16 brain_sums[2];
__device__ float4 table = {1, 2, 3, 4};

__global__ void halves(float one) {
    half2 pair = __floats2half2_rn(one, 2 * one);
    pair = __hfma2(pair, pair, __hmax2(pair, __float2half2_rn(1.5f)));
    EXPECT(__low2float(pair) == 2.5f && __half2float(pair.y) == 6.0f);
    half mine = __shfl_xor_sync(0xffffffff, __int2half_rn(threadIdx.x), 1);
    EXPECT((float)mine == (threadIdx.x ^ 1));
    atomicAdd(&half_sums[threadIdx.x % 2], __float2half(one));

    __nv_bfloat162 brains = __floats2bfloat162_rn(one, 3 * one);
    brains = __shfl_down_sync(0xffffffff, __hmul2(brains, brains), 1);
    EXPECT(__bfloat162float(brains.y) == 9.0f);
    atomicAdd(&brain_sums[1], __float2bfloat16_rn(one));
}

__global__ void the_rest(float one, size_t three) {
    EXPECT((float)half_sums[1] == 16.0f && (float)brain_sums[1] == 32.0f);
    EXPECT(-CUDART_INF_F < -FLT_MAX && fabsf(CUDART_PI_F - 3.14159265f * one) < 1e-6f);
    EXPECT((float)CUDART_MAX_NORMAL_FP16 == 65504 && (float)CUDART_ONE_BF16 == one);
    EXPECT(ullmax(three, 2) == 3 && cuda::ceil_div(7, (int)three) == 3);
    EXPECT(__fmaf_ieee_rn(one, 2, 3) == 5);
    EXPECT(__ldg(&table).z == 3.0f && __ldcs(&table.y) == 2.0f);
    EXPECT(min(one, 0.5) == 0.5 && max(three << 32, 7) == three << 32);
    EXPECT(__dp4a(0x01ff0203, 0x02020202, (int)three) == 13);
    EXPECT(__vsubus4(0x10ff0005, 0x200f0100 + three) == 0x00f00002);
    EXPECT(__vmaxs2(0xffff0002, three) == 3 && __vimax3_s32(-1, three, 2) == 3);
    EXPECT(__fadd_ru(one, 1e-30f) == 1 + FLT_EPSILON && __fadd_rz(-one, -1e-30f) == -1);
    EXPECT(__fdiv_rd(one, 3) == nextafterf(__fdiv_ru(one, 3), 0) && __fmul_ru(one, 3) == 3);

    EXPECT(__nv_fp8_e4m3(1.5f * one).__x == 0x3c && (float)__nv_fp8_e4m3(1000 * one) == 448);
    EXPECT(((float4)__nv_fp8x4_e5m2(make_float4(one, 2, 3, 4))).z == 3);
    EXPECT(((float2)__nv_fp8x2_e4m3(make_float2(one, -2))).y == -2);
    EXPECT(__nv_cvt_float_to_fp8(-2 * one, __NV_SATFINITE, __NV_E5M2) == 0xc0);

    __shared__ float4 copy;
    __pipeline_memcpy_async(&copy, &table, sizeof copy);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    EXPECT(copy.w == 4.0f);
#if __CUDA_ARCH__ < 700
    EXPECT(false);
#endif
}

void run() {
    halves<<<1, 32>>>(__half2float(__float2half(1.0f)));
    the_rest<<<1, 1>>>(rsqrtf(4.0f) * 2, 3);
}
