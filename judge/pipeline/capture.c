#include "judge/pipeline/capture.h"

#include <sodium.h>
#include <stdlib.h>

#include "judge/check/sample.h"

struct fill_key key_fresh(void) {
    struct fill_key key;
    randombytes_buf(&key, sizeof key);
    return key;
}

bool capture_take(struct capture *capture, struct session *session, bool sampled,
                  struct outcome *outcome) {
    const struct problem *problem = capture->problem;
    for (size_t i = 0; i < problem->argument_count; i++) {
        if (!role_is_checked(problem->arguments[i].role))
            continue;
        struct captured_output *output = &capture->outputs[i];
        size_t size = element_size(problem->arguments[i].type);
        output->count = capture->instance->arguments[i].count;
        if (sampled) {
            output->indices = malloc(SAMPLE_LIMIT * sizeof *output->indices);
            if (!output->indices)
                return outcome_break(outcome, MSG(out_of_memory));
            output->count =
                sample_choose(problem, capture->instance, i, key_fresh(), output->indices);
        }
        output->elements = malloc(output->count * size + 1);
        if (!output->elements)
            return outcome_break(outcome, MSG(out_of_memory));
        if (!session_read(session, i, output->indices, output->count, size, output->elements,
                          outcome))
            return false;
    }
    return true;
}

void capture_free(struct capture *capture) {
    for (size_t i = 0; i < PROBLEM_ARGUMENT_LIMIT; i++) {
        free(capture->outputs[i].indices);
        free(capture->outputs[i].elements);
        capture->outputs[i] = (struct captured_output){0};
    }
}
