#include "judge/compile/remedy.h"

#include <regex.h>
#include <stdio.h>
#include <string.h>

#include "judge/compile/source.h"

#define MISSING "(file not found|No such file|cannot open source file)"
#define LIBRARY "(cub|thrust|rocprim|rocwmma)/"

enum condition {
    ALWAYS,
    ON_AMD,
    ON_NVIDIA,
    WITHOUT_LIBRARIES
};

/* The first that matches wins. Both patterns are extended regular expressions. */
static const struct {
    enum condition condition;
    const char *in_message, *in_line;
    const char *text;
} table[] = {
    {WITHOUT_LIBRARIES, LIBRARY ".*" MISSING "|" MISSING ".*" LIBRARY, "",
     "CUB, Thrust and their AMD twins are not allowed here: write the kernel yourself."},
    {ALWAYS, "", "(cu|hip|roc)(blas|dnn|fft|sparse|solver)|cutlass|cute/|miopen",
     "Vendor libraries such as cuBLAS need the GPU in the host process, which the judge never "
     "allows: write the kernel yourself, with mma.h for the matrix units."},
    {ALWAYS, "", "(cu|hip|roc)rand",
     "cuRAND and hipRAND are not available: hash the element's index for a random number."},
    {ALWAYS, MISSING, "torch/|ATen/|c10/|pybind",
     "PyTorch is not available: solve is given raw device pointers."},
    {ON_AMD, MISSING, "cuda/(pipeline|barrier|ptx)|cuda_awbarrier",
     "AMD GPUs have no asynchronous copy to shared memory: use plain loads and __syncthreads(), or "
     "the functions of cuda_pipeline.h."},
    {ON_AMD, LIBRARY ".*" MISSING, "",
     "This judge has no hipCUB or rocThrust header of that name: use shuffles and shared memory."},
    {ON_AMD, MISSING, "<cuda/",
     "This part of libcu++ has no AMD twin here: use the std:: version, or the atomic functions."},
    {ALWAYS, MISSING, "include *\"",
     "A submission is one file: paste in what you need from that header, or drop the line."},
    {ALWAYS, MISSING, "",
     "The judge has the C and C++ standard headers and those of the HIP and CUDA runtimes."},
    {ON_AMD, "in asm|invalid instruction|unknown token|invalid operand for|__cvta_", "",
     "Inline PTX is NVIDIA's assembly and cannot run on an AMD GPU: use plain C++, intrinsics or "
     "mma.h, or keep it under #ifdef __NVCC__."},
    {ON_NVIDIA, "__builtin_amdgcn|ext_vector_type|asm constraint|rocwmma", "",
     "This exists only on AMD GPUs, and this device is NVIDIA's: keep it under #ifdef "
     "__HIP_PLATFORM_AMD__, with plain C++ or mma.h under #else."},
    {ON_AMD, "__f(add|mul|fma)2_r|__[fd](add|sub|mul|div|ma|maf|sqrt|rcp)_r[duz]", "",
     "AMD GPUs have no such intrinsic: use the plain operator, which rounds to nearest."},
    {ALWAYS, "reference to __global__ function|calling a __global__|kernel launch from|device-side",
     "", "A kernel cannot launch another here: launch both from solve."},
    {ALWAYS, "local memory .* exceeds|too much shared data", "",
     "The kernel's __shared__ arrays are larger than a block may have: use smaller tiles."},
};

static bool matches(const char *text, const char *pattern) {
    regex_t compiled;
    if (regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB) != 0)
        return false;
    bool found = regexec(&compiled, text, 0, NULL, 0) == 0;
    regfree(&compiled);
    return found;
}

struct remedy remedy_for(const struct program_request *request, const char *message, int line) {
    const char *start = line ? source_line(request->source, line) : "";
    char code[256];
    snprintf(code, sizeof code, "%.*s", (int)strcspn(start, "\n"), start);
    const bool holds[] = {[ALWAYS] = true,
                          [ON_AMD] = request->target.kind != DEVICE_CUDA,
                          [ON_NVIDIA] = request->target.kind == DEVICE_CUDA,
                          [WITHOUT_LIBRARIES] = request->forbids_libraries};
    for (size_t i = 0; i < COUNT_OF(table); i++)
        if (holds[table[i].condition] && matches(message, table[i].in_message) &&
            matches(code, table[i].in_line))
            return (struct remedy){table[i].condition == WITHOUT_LIBRARIES ? VERDICT_RULE_VIOLATION
                                                                           : VERDICT_COMPILE_ERROR,
                                   table[i].text};
    return (struct remedy){VERDICT_COMPILE_ERROR, NULL};
}
