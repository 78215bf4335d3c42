/* The signature of `solve`, and the source that a solver starts from. */
#include "common/json.h"
#include "common/problem/internal.h"

static const char *const role_notes[] = {
    [ROLE_INPUT] = "read only",
    [ROLE_OUTPUT] = "write every element",
    [ROLE_ZEROED_OUTPUT] = "starts as zeros",
    [ROLE_IN_PLACE] = "change it in place",
};

void problem_signature(const struct problem *problem, struct buffer *out) {
    buffer_puts(out, "extern \"C\" void solve(");
    for (size_t i = 0; i < problem->argument_count; i++)
        buffer_printf(out, "%s%s %s", i ? ", " : "", problem->arguments[i].c_type,
                      problem->arguments[i].name);
    buffer_puts(out, ")");
}

static void write_buffer_notes(const struct problem *problem, const char *comment,
                               struct buffer *out) {
    for (size_t i = 0; i < problem->argument_count; i++) {
        const struct argument *argument = &problem->arguments[i];
        if (argument->role == ROLE_SCALAR)
            continue;
        buffer_printf(out, "%s   %s: %s[", comment, argument->name,
                      definition_type_names[argument->type]);
        statement_write_shape(problem, i, out);
        buffer_printf(out, "], %s\n", role_notes[argument->role]);
    }
}

static bool uses_half(const struct problem *problem) {
    for (size_t i = 0; i < problem->argument_count; i++)
        if (problem->arguments[i].type == TYPE_HALF)
            return true;
    return false;
}

static void write_cpp(const struct problem *problem, const char *header_prefix,
                      struct buffer *out) {
    buffer_printf(out, "#include <%s_runtime.h>\n", header_prefix);
    if (uses_half(problem))
        buffer_printf(out, "#include <%s_fp16.h>\n", header_prefix);
    buffer_puts(out, "\n// Write your __global__ kernels here.\n\n"
                     "// The pointers are device memory, in row-major order:\n");
    write_buffer_notes(problem, "//", out);
    problem_signature(problem, out);
    buffer_puts(out, " {\n    // Launch them here: kernel<<<blocks, threads>>>(...);\n}\n");
}

static void write_triton(const struct problem *problem, struct buffer *out) {
    buffer_puts(out, "import torch\nimport triton\nimport triton.language as tl\n\n"
                     "# Write your @triton.jit kernels here.\n\n\n"
                     "# The tensors are on the device, in row-major order:\n");
    write_buffer_notes(problem, "#", out);
    buffer_puts(out, "def solve(");
    for (size_t i = 0; i < problem->argument_count; i++) {
        const struct argument *argument = &problem->arguments[i];
        buffer_printf(out, "%s%s: %s", i ? ", " : "", argument->name,
                      argument->role != ROLE_SCALAR  ? "torch.Tensor"
                      : argument->type == TYPE_FLOAT ? "float"
                                                     : "int");
    }
    buffer_puts(out, "):\n    # Launch them here: kernel[grid](...)\n    pass\n");
}

void starter_write(const struct problem *problem, enum language language, struct buffer *out) {
    if (language == LANGUAGE_TRITON)
        write_triton(problem, out);
    else
        write_cpp(problem, language == LANGUAGE_HIP ? "hip/hip" : "cuda", out);
}
