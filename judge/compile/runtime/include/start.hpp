/* Read just before each submission. The judge has defined the WAVEJUDGE_ switches. */
#ifdef __NVCC__
#include <prelude.hpp>
#elif WAVEJUDGE_ONLY_CUDA
#undef WAVEJUDGE_PREFERRED
#define WAVEJUDGE_PREFERRED
#include <vector_names.h>
/* Turing is the newest whose fast paths need no inline PTX. */
#define __CUDACC__ 1
#ifdef __HIP_DEVICE_COMPILE__
#define __CUDA_ARCH__ 750
#endif
#endif

#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define WAVEJUDGE_DEVICE_PASS
#endif

namespace wavejudge {
using wavejudge_signature = void(WAVEJUDGE_PARAMETERS);
}

/* On a card, printf and assert would let a kernel call into the process that runs it. The
 emulator leaves them out too of what it times. */
#undef NDEBUG
#include <assert.h>
#if !WAVEJUDGE_KERNELS_PRINT && defined(WAVEJUDGE_DEVICE_PASS)
#define __assert_fail(...) ((void)0)
template <typename... Arguments> __host__ __device__ int wavejudge_printf(const Arguments &...) {
    return 0;
}
namespace std {
using ::wavejudge_printf;
}
#define printf(...) wavejudge_printf(__VA_ARGS__)
#endif
