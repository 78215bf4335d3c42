#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda/atomic>
namespace cg = cooperative_groups;

__device__ int neighbour(cg::thread_group group, int *slots) {
    slots[group.thread_rank()] = group.thread_rank();
    group.sync();
    return slots[(group.thread_rank() + 1) % group.size()];
}

__global__ void blocks_and_tiles() {
    __shared__ int slots[64];
    cg::thread_block block = cg::this_thread_block();
    int rank = block.thread_rank();
    EXPECT(rank == threadIdx.y * 16 + threadIdx.x && block.num_threads() == 64);
    EXPECT(neighbour(block, slots) == (rank + 1) % 64);

    cg::thread_block_tile<32> warp = cg::tiled_partition<32>(block);
    EXPECT(warp.meta_group_rank() == rank / 32 && warp.meta_group_size() == 2);
    EXPECT(cg::reduce(warp, (float)rank, cg::greater<float>()) == rank / 32 * 32 + 31);
    EXPECT(cg::exclusive_scan(warp, 2) == rank % 32 * 2);

    auto eight = cg::tiled_partition<8>(warp);
    EXPECT(eight.shfl_down(rank, 2) == (rank % 8 < 6 ? rank + 2 : rank));
    EXPECT(eight.ballot(rank % 8 == 1) == 2);
    EXPECT(cg::reduce(eight, 1, cg::plus<int>()) == 8);

    cg::coalesced_group side = cg::binary_partition(warp, rank % 4 == 0);
    EXPECT(cg::reduce(side, 1, cg::plus<int>()) == (rank % 4 == 0 ? 8 : 24));
}

__device__ int arrivals;

__global__ void whole_grid() {
    cg::grid_group grid = cg::this_grid();
    cuda::atomic_ref<int, cuda::thread_scope_device> count(arrivals);
    count.fetch_add(1, cuda::memory_order_relaxed);
    grid.sync();
    EXPECT(count.load() == grid.size() && grid.size() == 192);
}

void run() {
    blocks_and_tiles<<<1, dim3(16, 4)>>>();
    cudaLaunchCooperativeKernel((void *)whole_grid, 3, 64, nullptr);
}
