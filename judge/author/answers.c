#include "judge/author/answers.h"

#include <sodium.h>
#include <stdlib.h>

#include "judge/check/sample.h"

struct fill_key trial_key(uint32_t number) {
    struct fill_key key;
    crypto_generichash((unsigned char *)&key, sizeof key, (const unsigned char *)&number,
                       sizeof number, NULL, 0);
    return key;
}

static bool prepare(const struct trial *trial, size_t argument, struct expectation *out) {
    out->count = trial->instance->arguments[argument].count;
    if (trial->sampled) {
        uint64_t *indices = malloc(SAMPLE_LIMIT * sizeof *indices);
        if (!indices)
            return false;
        out->indices = indices;
        out->count = sample_choose(trial->problem, trial->instance, argument, trial->key, indices);
    }
    out->values = malloc(out->count * sizeof *out->values);
    out->allowed = malloc(out->count * sizeof *out->allowed);
    return out->values && out->allowed;
}

bool answers_compute(const struct trial *trial, const struct distortion *distortion,
                     struct answers *out, struct error *error) {
    *out = (struct answers){0};
    for (size_t i = 0; i < trial->problem->argument_count; i++)
        if (role_is_checked(trial->problem->arguments[i].role) &&
            !prepare(trial, i, &out->outputs[i]))
            return fail(error, MSG(out_of_memory));
    if (distortion)
        return reference_expect_distorted(trial->reference, trial->instance, trial->key, distortion,
                                          out->outputs, error);
    return reference_expect(trial->reference, trial->instance, trial->key, out->outputs, error);
}

void answers_free(struct answers *answers) {
    for (size_t i = 0; i < PROBLEM_ARGUMENT_LIMIT; i++) {
        free((void *)answers->outputs[i].indices);
        free(answers->outputs[i].values);
        free(answers->outputs[i].allowed);
    }
    *answers = (struct answers){0};
}
