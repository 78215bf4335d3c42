#include "judge/author/sizes.h"

#include <string.h>

#include "messages/author.h"

#define LEAST_RANKED_SHAPES 3
#define LEAST_RANKED_NS 100000
#define LEAST_RANKED_BYTES 0x1p29
#define LEAST_FLOAT_LEVELS 4096 /* more than a half can tell apart */
#define TILE 32

void sizes_check_cases(struct report *report) {
    const struct problem *problem = report->problem;
    bool tiny = false, odd = false, many_blocks = false;
    for (size_t number = 0; number < problem->case_count; number++) {
        for (size_t i = 0; i < problem->argument_count; i++) {
            const struct instance_argument *argument = &problem->cases[number].arguments[i];
            bool is_size = argument_may_be_size(&problem->arguments[i]);
            tiny |= is_size && argument->scalar >= 1 && argument->scalar <= 2;
            many_blocks |= argument->count > 1024;
            for (int axis = 0; axis < argument->rank; axis++)
                odd |= argument->shape[axis] > 32 && argument->shape[axis] % 2 == 1;
        }
    }
    const char *lack = !tiny          ? MSG_CODE(rule_no_tiny_case)
                       : !odd         ? MSG_CODE(rule_no_odd_case)
                       : !many_blocks ? MSG_CODE(rule_no_large_case)
                                      : NULL;
    report_add(report, "case-sizes", !lack, lack ? message_of(lack) : MSG(rule_case_sizes));
}

static bool is_uneven(const struct instance *instance) {
    for (size_t i = 0; i < PROBLEM_ARGUMENT_LIMIT; i++) {
        const struct instance_argument *buffer = &instance->arguments[i];
        if (buffer->rank == 2 && buffer->shape[0] != buffer->shape[1])
            return true;
        for (int axis = 0; axis < buffer->rank; axis++)
            if (buffer->shape[axis] > TILE && buffer->shape[axis] % TILE != 0)
                return true;
    }
    return false;
}

static bool same_sizes(const struct instance *first, const struct instance *second) {
    for (size_t i = 0; i < PROBLEM_ARGUMENT_LIMIT; i++)
        if (memcmp(first->arguments[i].shape, second->arguments[i].shape,
                   sizeof first->arguments[i].shape) != 0)
            return false;
    return true;
}

static void check_variety(struct report *report, const struct ranking *ranking) {
    size_t different = 0;
    bool uneven = false;
    for (size_t i = 0; i < ranking->count; i++) {
        size_t first = 0;
        while (!same_sizes(&ranking->shapes[first], &ranking->shapes[i]))
            first++;
        different += first == i;
        uneven |= is_uneven(&ranking->shapes[i]);
    }
    bool enough = different >= LEAST_RANKED_SHAPES;
    report_add(report, "ranked-shapes", enough && uneven,
               !enough   ? MSG(rule_few_shapes, .count = different, .least = LEAST_RANKED_SHAPES)
               : !uneven ? MSG(rule_no_uneven_shape)
                         : MSG(rule_ranked_shapes, .count = different));
}

static bool is_dense(const struct fill *fill) {
    if (fill->type == TYPE_FLOAT)
        return !fill->zero_chance && fill->values.width >= LEAST_FLOAT_LEVELS;
    return !element_is_real(fill->type) || !fill->zero_chance;
}

static void check_data(struct report *report, const struct ranking *ranking) {
    const struct problem *problem = report->problem;
    for (size_t shape = 0; shape < ranking->count; shape++) {
        for (size_t i = 0; i < problem->argument_count; i++) {
            if (!role_is_filled(problem->arguments[i].role) ||
                is_dense(&ranking->shapes[shape].arguments[i].fill))
                continue;
            report_add(report, "ranked-data", false,
                       MSG(rule_easy_data, .input = problem->arguments[i].name,
                           .name = ranking->shapes[shape].name));
            return;
        }
    }
    report_add(report, "ranked-data", true, MSG(rule_dense_data));
}

static void check_size(struct report *report, const struct instance *shape) {
    const struct device_model *card = device_model_by_id("rx-9070-xt");
    const struct workload *work = &shape->work;
    bool memory_bound =
        work->least_bytes / card->bytes_per_second >= work->operations / roofline_peak(card, work);
    if (memory_bound)
        report_add(report, "ranked-size", work->least_bytes >= LEAST_RANKED_BYTES,
                   MSG(rule_ranked_bytes, .name = shape->name, .mib = work->least_bytes / 0x1p20));
    else
        report_add(report, "ranked-size", roofline_ns(card, work) >= LEAST_RANKED_NS,
                   MSG(rule_ranked_time, .name = shape->name,
                       .microseconds = roofline_ns(card, work) / 1000));
}

void sizes_check_ranking(struct report *report, const struct ranking *ranking) {
    check_variety(report, ranking);
    check_data(report, ranking);
    for (size_t i = 0; report->part == PART_GPU && i < ranking->count; i++)
        check_size(report, &ranking->shapes[i]);
}
