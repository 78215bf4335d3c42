/* What a compiled module (an AMD code object or a cubin) holds. The bytes are untrusted. */
#ifndef JUDGE_OBJECT_CODE_OBJECT_H
#define JUDGE_OBJECT_CODE_OBJECT_H

#include <stddef.h>
#include <stdint.h>

#include "common/error.h"

#define CODE_OBJECT_LIMIT_BYTES ((size_t)32 << 20)

struct kernel_parameter {
    uint32_t offset, size; /* in the kernel's argument block */
};

struct kernel_info {
    char *name;             /* as the driver knows it */
    char *readable_name;    /* "scale<float>" */
    size_t parameter_count; /* the explicit ones */
    struct kernel_parameter *parameters;
    uint32_t lds_bytes, private_bytes; /* static, per block; per thread */
    uint32_t vector_registers, scalar_registers, spilled_registers;
    uint32_t thread_limit; /* per block, from its launch bounds; else 1024 */
    bool dynamic_stack;
};

/* A __device__ or __constant__ variable. */
struct variable_info {
    char *name;
    uint64_t size;
};

struct code_object {
    unsigned char *bytes; /* a copy of its own */
    size_t size;
    bool is_cubin;
    size_t kernel_count, variable_count;
    struct kernel_info *kernels;
    struct variable_info *variables; /* every one, so that each can be reset between runs */
    uint64_t variable_bytes;         /* all memory that kernels can write and that outlives them */
    /* Why it must never reach a card ("asks for hostcall", the queue pointer, init kernels). */
    const char *barred_from_cards;
};

struct code_object *code_object_read(const void *bytes, size_t size, struct error *error);
void code_object_free(struct code_object *object);

/* NULL when there is none of that name. */
const struct kernel_info *code_object_kernel(const struct code_object *object, const char *name);
const struct variable_info *code_object_variable(const struct code_object *object,
                                                 const char *name);

#endif
