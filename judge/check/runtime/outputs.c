/* The walk over the elements of an output that the judge wants. */
#include "judge/check/runtime/array.h"

int64_t wanted_count(const struct array *output) {
    return (int64_t)output->argument->wanted;
}

int64_t wanted_index(const struct array *output, int64_t number) {
    if (number < 0 || number >= wanted_count(output))
        complain(MSG(reference_wants_too_many, .name = output->argument->name));
    return output->indices ? (int64_t)output->indices[number]
                           : (int64_t)output->argument->first + number;
}

static bool peek(const struct array *output, int64_t *index) {
    if (output->awaits_expect)
        complain(MSG(reference_skips_expect, .name = output->argument->name));
    if (output->given == output->argument->wanted)
        return false;
    *index = wanted_index(output, (int64_t)output->given);
    return true;
}

bool next_element(struct array *output, int64_t *index) {
    output->awaits_expect = peek(output, index);
    return output->awaits_expect;
}

bool next_row(struct array *output, int64_t width, int64_t *row) {
    int64_t index;
    if (!peek(output, &index))
        return false;
    if (width < 1 || index < output->row_end)
        complain(MSG(reference_unfinished_row, .name = output->argument->name));
    *row = index / width;
    output->row_first = *row * width;
    output->row_end = output->row_first + width;
    return true;
}

bool next_column(struct array *output, int64_t *column) {
    int64_t index;
    if (!peek(output, &index) || index >= output->row_end)
        return false;
    *column = index - output->row_first;
    output->awaits_expect = true;
    return true;
}

void expect(struct array *output, double value, double allowed) {
    if (!output->awaits_expect)
        complain(MSG(reference_early_expect, .name = output->argument->name));
    output->awaits_expect = false;
    size_t place = output->given++ % ANSWER_BLOCK;
    output->unsent[place] = (struct answer){value, allowed};
    if (place + 1 == ANSWER_BLOCK || output->given == output->argument->wanted)
        send_answers(output, place + 1);
}
