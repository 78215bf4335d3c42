#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <mma.h>
using namespace nvcuda;

__device__ int a_at(int row, int k) {
    return (row * 3 + k * 5) % 7 - 3;
}

__device__ int b_at(int k, int column) {
    return (k * 2 + column * 7) % 5 - 2;
}

template <typename Layout> __device__ int place(int row, int column) {
    return std::is_same_v<Layout, wmma::row_major> ? row * 32 + column : column * 32 + row;
}

// D = 2 (A B + C), where C is loaded by rows and D is stored by columns.
template <int M, int N, int K, typename In, typename Stored, typename Sum, typename LayoutA,
          typename LayoutB>
__global__ void multiply() {
    __shared__ __align__(32) Stored a[32 * 32], b[32 * 32];
    __shared__ __align__(32) Sum c[32 * 32];
    int lane = threadIdx.x;
    for (int i = 0; i < 32; i++) {
        a[place<LayoutA>(i, lane)] = (Stored)(float)a_at(i, lane);
        b[place<LayoutB>(i, lane)] = (Stored)(float)b_at(i, lane);
        c[i * 32 + lane] = (Sum)(float)(i - 2 * lane);
    }
    __syncthreads();
    wmma::fragment<wmma::matrix_a, M, N, K, In, LayoutA> from_a;
    wmma::fragment<wmma::matrix_b, M, N, K, In, LayoutB> from_b;
    wmma::fragment<wmma::accumulator, M, N, K, Sum> sum, twos;
    wmma::load_matrix_sync(from_a, a, 32);
    wmma::load_matrix_sync(from_b, b, 32);
    wmma::load_matrix_sync(sum, c, 32, wmma::mem_row_major);
    wmma::fill_fragment(twos, (Sum)2.0f);
    wmma::mma_sync(sum, from_a, from_b, sum);
    for (int i = 0; i < sum.num_elements; i++)
        sum.x[i] *= twos.x[i];
    wmma::store_matrix_sync(c, sum, 32, wmma::mem_col_major);
    __syncthreads();
#pragma unroll 1
    for (int i = lane; i < M * N; i += 32) {
        int row = i / N, column = i % N, expected = row - 2 * column;
        for (int k = 0; k < K; k++)
            expected += a_at(row, k) * b_at(k, column);
        EXPECT((float)c[column * 32 + row] == 2 * expected);
    }
}

void run() {
    using rows = wmma::row_major;
    using columns = wmma::col_major;
    multiply<16, 16, 16, half, half, float, rows, rows><<<1, 32>>>();
    multiply<32, 8, 16, half, half, half, columns, rows><<<1, 32>>>();
    multiply<8, 32, 16, __nv_bfloat16, __nv_bfloat16, float, rows, columns><<<1, 32>>>();
    multiply<16, 16, 16, signed char, signed char, int, columns, columns><<<1, 32>>>();
    multiply<16, 16, 8, wmma::precision::tf32, float, float, rows, columns><<<1, 32>>>();
}
