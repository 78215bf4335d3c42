#include "judge/program/program.h"

#include <pthread.h>
#include <stdlib.h>

#include "judge/program/backend.h"

static const struct backend *const backends[LANGUAGE_COUNT] = {
    [LANGUAGE_HIP] = &native_backend,
    [LANGUAGE_CUDA] = &native_backend,
    [LANGUAGE_TRITON] = &triton_backend,
};

struct program {
    const struct backend *backend;
    void *state;
    pthread_mutex_t recording;
    struct modules modules;
};

bool program_toolchain(enum language language, const struct target *target, struct buffer *version,
                       struct error *error) {
    return backends[language]->toolchain(target, version, error);
}

struct program *program_build(const struct program_request *request, struct outcome *outcome) {
    const struct backend *backend = backends[request->language];
    struct program *program = calloc(1, sizeof *program);
    if (!program) {
        outcome_break(outcome, MSG(out_of_memory));
        return NULL;
    }
    program->backend = backend;
    pthread_mutex_init(&program->recording, NULL);
    program->state = backend->build(&program->modules, request, outcome);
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
    modules_free(&program->modules);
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

size_t program_module_count(const struct program *program) {
    return program->modules.count;
}

const struct code_object *program_module(const struct program *program, size_t index) {
    return index < program->modules.count ? program->modules.all[index] : NULL;
}
