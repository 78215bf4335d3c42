#include <stdlib.h>

#include "server/scoring/similarity.h"
#include "tests/unit/harness.h"

#define STARTER                                                                                    \
    "extern \"C\" void solve(const float *input, float *output, int rows, int cols) {\n"           \
    "    dim3 block(16, 16), grid((cols + 15) / 16, (rows + 15) / 16);\n"                          \
    "    kernel<<<grid, block>>>(input, output, rows, cols);\n}\n"

static const char tiled[] =
    "__global__ void kernel(const float *in, float *out, int rows, int cols) {\n"
    "    __shared__ float tile[16][17];\n"
    "    int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;\n"
    "    if (x < cols && y < rows) tile[threadIdx.y][threadIdx.x] = in[y * cols + x];\n"
    "    __syncthreads();\n}\n" STARTER;

static const char disguised[] =
    "// 我自己写的\n__global__ void mine(const float*a,float*b,int h,int w){/* honest */\n"
    "__shared__ float t[32][33];int i=blockIdx.x*32+threadIdx.x,j=blockIdx.y*32+threadIdx.y;\n"
    "if(i<w&&j<h)\n\tt[threadIdx.y][threadIdx.x]=a[j*w+i]; // load\n__syncthreads();}" STARTER;

static const char looped[] =
    "__global__ void kernel(const float *in, float *out, int rows, int cols) {\n"
    "    for (unsigned at = threadIdx.x; at < rows * cols; at += blockDim.x) {\n"
    "        unsigned row = at / cols;\n"
    "        out[(at - row * cols) * rows + row] = in[at];\n    }\n}\n" STARTER;

static size_t find(const struct source *sources, size_t count, struct similar_pair *first) {
    struct similar_pair *pairs;
    size_t found;
    CU_ASSERT(similarity_find(sources, count, 0.6, &pairs, &found));
    *first = found ? pairs[0] : (struct similar_pair){0};
    free(pairs);
    return found;
}

static void disguise_hides_nothing(void) {
    const struct source sources[] = {
        {SOURCE_STARTER, 0, false, STARTER}, {SOURCE_ENTRY, 1, false, tiled},
        {SOURCE_ENTRY, 2, false, looped},    {SOURCE_ENTRY, 2, false, looped},
        {SOURCE_ENTRY, 3, false, disguised}, {SOURCE_ENTRY, 4, false, "/* never closed"}};
    struct similar_pair pair;
    CU_ASSERT_EQUAL(find(sources, 6, &pair), 1);
    CU_ASSERT(pair.first == 1 && pair.second == 4 && pair.share == 1);
}

static void starter_counts_against_nobody(void) {
    const struct source sources[] = {{SOURCE_ENTRY, 1, false, STARTER},
                                     {SOURCE_ENTRY, 2, false, STARTER},
                                     {SOURCE_STARTER, 0, false, STARTER}};
    struct similar_pair pair;
    CU_ASSERT_EQUAL(find(sources, 2, &pair), 1);
    CU_ASSERT_EQUAL(find(sources, 3, &pair), 0);
}

static void crowd_is_matched_with_the_worked_kernel_only(void) {
    struct source sources[9] = {{SOURCE_WORKED, 0, false, tiled}};
    for (int team = 1; team < 9; team++)
        sources[team] = (struct source){SOURCE_ENTRY, team, false, disguised};
    struct similar_pair pair;
    CU_ASSERT_EQUAL(find(sources, 9, &pair), 8);
    CU_ASSERT(pair.first == 1 && pair.second == 0);
}

const struct unit_test unit_tests[] = {
    {"renaming and reformatting hide no copy, and own work matches nothing",
     disguise_hides_nothing},
    {"the starter counts against nobody", starter_counts_against_nobody},
    {"what most teams wrote is matched only with a worked kernel",
     crowd_is_matched_with_the_worked_kernel_only},
    {NULL, NULL},
};
