/* Plans, as a host program could forge them. One that passes must stay inside its memory. */
#include <assert.h>
#include <string.h>

#include "judge/record/plan_wire.h"
#include "judge/replay/validate.h"
#include "tests/fuzz/rig/target.h"

static char name[] = "kernel";
static struct kernel_parameter parameters[] = {{0, 8}, {8, 4}};
static struct kernel_info kernel = {.name = name,
                                    .readable_name = name,
                                    .parameter_count = COUNT_OF(parameters),
                                    .parameters = parameters,
                                    .vector_registers = 8,
                                    .thread_limit = 256};
static struct variable_info variable = {.name = name, .size = 16};
static const struct code_object module = {
    .kernel_count = 1, .kernels = &kernel, .variable_count = 1, .variables = &variable};

static void check_range(const struct plan *plan, uint64_t address, uint64_t size) {
    size_t index = plan_address_region(address);
    assert(index < plan->region_count && address >= plan_region_address(index));
    assert(size <= plan->regions[index].size);
    assert(address - plan_region_address(index) <= plan->regions[index].size - size);
}

static void check_operation(const struct plan *plan, const struct plan_operation *operation) {
    if (operation->kind == OPERATION_LAUNCH || operation->kind == OPERATION_UPLOAD)
        assert(operation->size <= plan->data_size &&
               operation->data_offset <= plan->data_size - operation->size);
    if (operation->kind == OPERATION_LAUNCH) {
        assert(operation->module == 0 && operation->kernel == 0 && operation->size >= 12);
        assert((double)operation->block[0] * operation->block[1] * operation->block[2] <= 256);
        return;
    }
    check_range(plan, operation->target, operation->size);
    if (operation->kind == OPERATION_COPY)
        check_range(plan, operation->source, operation->size);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static struct problem *problem;
    problem = problem ? problem : problem_load_bundled("vector-add", NULL);
    assert(problem);
    struct plan plan;
    if (!plan_decode(data, size, &plan, NULL))
        return 0;

    struct buffer again = {0};
    plan_encode(&plan, &again);
    assert(again.length == size && memcmp(again.data, data, size) == 0);
    buffer_free(&again);

    struct target target = target_of_emulator();
    struct plan_setting setting = {problem, &problem->example, &target, 1,
                                   (const struct code_object *[]){&module}};
    struct outcome outcome = {0};
    bool valid = plan_validate(&plan, &setting, &outcome);
    assert(valid == (outcome.verdict == VERDICT_ACCEPTED));
    assert(outcome.verdict != VERDICT_JUDGE_ERROR);
    for (size_t i = 0; valid && i < plan.operation_count; i++)
        check_operation(&plan, &plan.operations[i]);
    outcome_free(&outcome);
    plan_free(&plan);
    return 0;
}
