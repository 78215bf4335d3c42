/* CUB is hipCUB. Its users also count on the functors and types that it brings in. */
#pragma once

#include <hipcub/hipcub.hpp>

#include <cuda/functional>
#include <cuda_fp8.h>
#if __has_include(<thrust/functional.h>)
#include <thrust/functional.h>
#endif

namespace cub = hipcub;
