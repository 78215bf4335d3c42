#include "judge/replay/validate.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "common/json.h"

#define BLOCK_THREAD_LIMIT 1024
#define GRID_YZ_LIMIT 65535
#define CUDA_BLOCK_Z_LIMIT 64
#define OPTION_LIMIT 1024
#define ALLOCATION_UNIT 256 /* so that thousands of one-byte allocations are not free */

static bool forged(struct outcome *outcome, const char *what) {
    return reject(outcome, VERDICT_RULE_VIOLATION,
                  "The host program sent a forged launch plan: %s.", what);
}

PRINTF_LIKE(4, 5)
static bool invalid(struct outcome *outcome, const char *what, uint32_t line, const char *format,
                    ...) {
    char cause[400];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    struct error place = {0};
    if (line)
        error_set(&place, " on line %u", line);
    outcome_set(outcome, VERDICT_RUNTIME_ERROR, "The %s%s is invalid: %s.", what, place.message,
                cause);
    outcome_take_finding(outcome, json_pack("{s:s, s:I, s:s, s:o}", "kind", "launch", "line",
                                            (json_int_t)line, "severity", "error", "message",
                                            json_text(outcome->reason.message)));
    return false;
}

static bool validate_region(const struct plan *plan, size_t index,
                            const struct plan_setting *setting, struct outcome *outcome) {
    const struct plan_region *region = &plan->regions[index];
    if ((index < setting->problem->argument_count) != (region->kind == REGION_ARGUMENT))
        return forged(outcome, "the arguments are out of place");
    if (region->kind == REGION_ARGUMENT) {
        const struct argument *argument = &setting->problem->arguments[index];
        uint64_t count =
            argument->role == ROLE_SCALAR ? 0 : setting->instance->arguments[index].count;
        return region->size == count * element_size(argument->type) ||
               forged(outcome, "an argument has another size");
    }
    if (region->kind == REGION_ALLOCATION)
        return region->size < PLAN_SLOT_BYTES || forged(outcome, "an allocation is too large");
    if (region->kind != REGION_VARIABLE || region->module >= setting->module_count ||
        region->variable >= setting->modules[region->module]->variable_count ||
        region->size != setting->modules[region->module]->variables[region->variable].size)
        return forged(outcome, "it names a variable that is not there");
    return true;
}

static bool validate_range(const struct plan *plan, const struct plan_setting *setting,
                           const struct plan_operation *operation, uint64_t address,
                           const char *verb, struct outcome *outcome) {
    const char *what = operation->kind == OPERATION_SET ? "memset" : "copy";
    size_t index = plan_address_region(address);
    if (index >= plan->region_count)
        return invalid(outcome, what, operation->line,
                       "it %s an address that is not in device memory", verb);
    const struct plan_region *region = &plan->regions[index];
    uint64_t offset = address - plan_region_address(index);
    if (offset <= region->size && operation->size <= region->size - offset)
        return true;
    const char *name = region->kind == REGION_ARGUMENT   ? setting->problem->arguments[index].name
                       : region->kind == REGION_VARIABLE ? "a variable"
                                                         : "an allocation";
    return invalid(outcome, what, operation->line,
                   "it %s %" PRIu64 " bytes at byte %" PRId64 " of %s, which has %" PRIu64 " bytes",
                   verb, operation->size, (int64_t)offset, name, region->size);
}

static double volume(const uint32_t size[3]) {
    return (double)size[0] * size[1] * size[2];
}

static bool validate_geometry(const struct plan_operation *launch, const struct kernel_info *kernel,
                              const struct target *target, struct outcome *outcome) {
    const uint32_t *grid = launch->grid, *block = launch->block;
    bool cuda = target->kind == DEVICE_CUDA;
    char what[160];
    snprintf(what, sizeof what, "launch of %s", kernel->readable_name);
    if (volume(grid) == 0 || volume(block) == 0)
        return invalid(outcome, what, launch->line,
                       "its grid is (%u, %u, %u) and its block (%u, %u, %u), and no size may be 0. "
                       "Round the number of blocks up, or leave out a launch with nothing to do",
                       grid[0], grid[1], grid[2], block[0], block[1], block[2]);
    if (volume(block) > BLOCK_THREAD_LIMIT || volume(block) > kernel->thread_limit)
        return invalid(
            outcome, what, launch->line, "a block of (%u, %u, %u) has %.0f threads, and %s %u",
            block[0], block[1], block[2], volume(block),
            kernel->thread_limit < BLOCK_THREAD_LIMIT ? "its launch bounds allow" : "the limit is",
            kernel->thread_limit);
    if (cuda && block[2] > CUDA_BLOCK_Z_LIMIT)
        return invalid(outcome, what, launch->line, "a block's z size is at most %d on this card",
                       CUDA_BLOCK_Z_LIMIT);
    if (grid[1] > GRID_YZ_LIMIT || grid[2] > GRID_YZ_LIMIT || grid[0] > INT32_MAX ||
        (!cuda && (uint64_t)grid[0] * block[0] > UINT32_MAX))
        return invalid(outcome, what, launch->line,
                       "a grid of (%u, %u, %u) is too large. The limits are %d blocks in y and z, "
                       "and %s in x",
                       grid[0], grid[1], grid[2], GRID_YZ_LIMIT,
                       cuda ? "2^31 - 1 blocks" : "2^32 - 1 threads");
    uint64_t lds = (uint64_t)kernel->lds_bytes + launch->dynamic_lds;
    if (lds > target->lds_per_block_opt_in)
        return invalid(outcome, what, launch->line,
                       "it needs %" PRIu64 " bytes of shared memory a block, and the limit is %u",
                       lds, target->lds_per_block_opt_in);
    if (cuda && volume(block) * kernel->vector_registers > target->registers_per_multiprocessor)
        return invalid(outcome, what, launch->line,
                       "%.0f threads of %u registers each do not fit a multiprocessor's %u. Use a "
                       "smaller block, or __launch_bounds__",
                       volume(block), kernel->vector_registers,
                       target->registers_per_multiprocessor);
    return true;
}

static bool validate_launch(const struct plan_operation *launch, const struct plan_setting *setting,
                            struct outcome *outcome) {
    if (launch->module >= setting->module_count ||
        launch->kernel >= setting->modules[launch->module]->kernel_count)
        return forged(outcome, "it names a kernel that is not there");
    const struct kernel_info *kernel = &setting->modules[launch->module]->kernels[launch->kernel];
    for (size_t i = 0; i < kernel->parameter_count; i++)
        if ((uint64_t)kernel->parameters[i].offset + kernel->parameters[i].size > launch->size)
            return forged(outcome, "a launch lacks arguments");
    if (launch->size > CODE_OBJECT_ARGUMENT_LIMIT_BYTES)
        return forged(outcome, "a launch has too many arguments");
    return validate_geometry(launch, kernel, setting->target, outcome);
}

static bool validate_operation(const struct plan *plan, const struct plan_operation *operation,
                               const struct plan_setting *setting, struct outcome *outcome) {
    bool has_data = operation->kind == OPERATION_LAUNCH || operation->kind == OPERATION_UPLOAD;
    if (operation->kind > OPERATION_UPLOAD)
        return forged(outcome, "an operation is of no known kind");
    if (has_data && (operation->data_offset > plan->data_size ||
                     operation->size > plan->data_size - operation->data_offset))
        return forged(outcome, "an operation's data lies outside it");
    if (operation->kind == OPERATION_LAUNCH)
        return validate_launch(operation, setting, outcome);
    return validate_range(plan, setting, operation, operation->target, "writes", outcome) &&
           (operation->kind != OPERATION_COPY ||
            validate_range(plan, setting, operation, operation->source, "reads", outcome));
}

/* Private memory is held only by the threads that are on the card at once. */
static double private_bytes(const struct plan_operation *launch, const struct kernel_info *kernel,
                            const struct target *target) {
    double fitting = fmin(target->threads_per_multiprocessor,
                          target->registers_per_multiprocessor / fmax(1, kernel->vector_registers));
    return kernel->private_bytes *
           fmin(volume(launch->grid) * volume(launch->block), fitting * target->multiprocessors);
}

static bool validate_scratch(const struct plan *plan, const struct plan_setting *setting,
                             struct outcome *outcome) {
    double allocated = 0, variables = 0, private = 0;
    for (size_t i = 0; i < plan->region_count; i++)
        if (plan->regions[i].kind == REGION_ALLOCATION)
            allocated += fmax(ALLOCATION_UNIT, (double)plan->regions[i].size);
    for (size_t i = 0; i < setting->module_count; i++)
        variables += (double)setting->modules[i]->variable_bytes;
    for (size_t i = 0; i < plan->operation_count; i++) {
        const struct plan_operation *launch = &plan->operations[i];
        if (launch->kind == OPERATION_LAUNCH)
            private = fmax(private,
                           private_bytes(launch,
                                         &setting->modules[launch->module]->kernels[launch->kernel],
                                         setting->target));
    }
    const double mib = 1 << 20, limit = (double)setting->instance->scratch_limit;
    if (allocated + variables + private <= limit)
        return true;
    return reject(outcome, VERDICT_MEMORY_LIMIT,
                  "The submission needs %.1f MiB of scratch memory, and the limit is %.1f MiB. "
                  "Allocations take %.1f MiB, __device__ variables %.1f MiB, and threads' private "
                  "arrays and spills %.1f MiB.",
                  (allocated + variables + private) / mib, limit / mib, allocated / mib,
                  variables / mib, private / mib);
}

static bool validate_choices(const struct plan *plan, struct outcome *outcome) {
    if (plan->choice_count > PLAN_CHOICE_LIMIT)
        return forged(outcome, "it has too many choices");
    for (size_t i = 0; i < plan->choice_count; i++)
        if (plan->options[i] == 0 || plan->options[i] > OPTION_LIMIT)
            return forged(outcome, "a choice has no options, or too many");
    return true;
}

bool plan_validate(const struct plan *plan, const struct plan_setting *setting,
                   struct outcome *outcome) {
    if (plan->region_count < setting->problem->argument_count)
        return forged(outcome, "it lacks arguments");
    for (size_t i = 0; setting->target->kind != DEVICE_EMU && i < setting->module_count; i++)
        if (setting->modules[i]->barred_from_cards)
            return reject(outcome, VERDICT_RULE_VIOLATION,
                          "The compiled code %s, so it may not run on a card. Device-side malloc, "
                          "new and variables with constructors need that: do without them.",
                          setting->modules[i]->barred_from_cards);
    for (size_t i = 0; i < plan->region_count; i++)
        if (!validate_region(plan, i, setting, outcome))
            return false;
    /* Operations that shared their data could make relocation read it without end. */
    uint64_t data_used = 0;
    for (size_t i = 0; i < plan->operation_count; i++) {
        const struct plan_operation *operation = &plan->operations[i];
        if (!validate_operation(plan, operation, setting, outcome))
            return false;
        if (operation->kind == OPERATION_LAUNCH || operation->kind == OPERATION_UPLOAD)
            data_used += operation->size;
    }
    if (data_used > plan->data_size)
        return forged(outcome, "operations share their data");
    return validate_choices(plan, outcome) && validate_scratch(plan, setting, outcome);
}

void plan_drop_empty_launches(struct plan *plan, const struct plan_setting *setting,
                              struct outcome *complaint) {
    size_t kept = 0;
    for (size_t i = 0; i < plan->operation_count; i++) {
        const struct plan_operation *operation = &plan->operations[i];
        if (operation->kind != OPERATION_LAUNCH || volume(operation->grid) > 0)
            plan->operations[kept++] = *operation;
        else if (complaint->verdict == VERDICT_ACCEPTED)
            validate_launch(operation, setting, complaint);
    }
    plan->operation_count = kept;
}
