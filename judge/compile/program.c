#include "judge/compile/program.h"

#include <pthread.h>
#include <stdlib.h>

#include "judge/compile/backend.h"

#define MODULE_LIMIT 1024

static const struct backend *const backends[LANGUAGE_COUNT] = {
    [LANGUAGE_HIP] = &native_backend,
    [LANGUAGE_CUDA] = &native_backend,
    [LANGUAGE_TRITON] = &triton_backend,
};

struct program {
    const struct backend *backend;
    void *state;
    pthread_mutex_t recording;
    _Atomic size_t module_count;
    struct code_object *modules[MODULE_LIMIT];
};

bool program_toolchain(enum language language, const struct target *target, struct buffer *version,
                       struct error *error) {
    return backends[language]->toolchain(target, version, error);
}

struct program *program_build(const struct program_request *request, struct outcome *outcome) {
    struct error error = {.message = "out of memory"};
    const struct backend *backend = backends[request->language];
    struct program *program = calloc(1, sizeof *program);
    if (!program) {
        outcome_break(outcome, &error);
        return NULL;
    }
    program->backend = backend;
    pthread_mutex_init(&program->recording, NULL);
    program->state = backend->build(program, request, outcome);
    if (program->state)
        return program;
    program_free(program);
    return NULL;
}

void program_free(struct program *program) {
    if (!program)
        return;
    if (program->state)
        program->backend->free(program->state);
    for (size_t i = 0; i < program->module_count; i++)
        code_object_free(program->modules[i]);
    pthread_mutex_destroy(&program->recording);
    free(program);
}

bool program_record(struct program *program, const struct instance *instance,
                    const uint32_t choices[PLAN_CHOICE_LIMIT], struct plan *out,
                    struct outcome *outcome) {
    pthread_mutex_lock(&program->recording);
    bool ok = program->backend->record(program->state, instance, choices, out, outcome);
    pthread_mutex_unlock(&program->recording);
    return ok;
}

const struct code_object *program_add_module(struct program *program, const void *bytes,
                                             size_t size, struct outcome *outcome) {
    struct error error;
    error_set(&error, "there are more than %d modules", MODULE_LIMIT);
    struct code_object *module =
        program->module_count < MODULE_LIMIT ? code_object_read(bytes, size, &error) : NULL;
    if (!module) {
        outcome_set(outcome, VERDICT_COMPILE_ERROR, "The compiled code cannot be used: %s.",
                    error.message);
        return NULL;
    }
    program->modules[program->module_count] = module;
    program->module_count++;
    return module;
}

size_t program_module_count(const struct program *program) {
    return program->module_count;
}

const struct code_object *program_module(const struct program *program, size_t index) {
    return index < program->module_count ? program->modules[index] : NULL;
}
