/* Both ends are built together for one machine, so the structs travel as they lie in memory. */
#include "judge/record/plan_wire.h"

#include <stdlib.h>
#include <string.h>

#include "messages/record.h"

#define PLAN_MAGIC UINT32_C(0x314e4c50) /* "PLN1" */

/* The regions, the operations and the data follow. */
struct plan_header {
    uint32_t magic, region_count, operation_count, data_size;
    uint32_t choice_count, options[PLAN_CHOICE_LIMIT];
};

void plan_encode(const struct plan *plan, struct buffer *out) {
    struct plan_header header = {.magic = PLAN_MAGIC,
                                 .region_count = (uint32_t)plan->region_count,
                                 .operation_count = (uint32_t)plan->operation_count,
                                 .data_size = (uint32_t)plan->data_size,
                                 .choice_count = plan->choice_count};
    memcpy(header.options, plan->options, sizeof header.options);
    buffer_append(out, &header, sizeof header);
    buffer_append(out, plan->regions, plan->region_count * sizeof *plan->regions);
    buffer_append(out, plan->operations, plan->operation_count * sizeof *plan->operations);
    buffer_append(out, plan->data, plan->data_size);
}

/* Never NULL for a size of 0. */
static void *take(const unsigned char **cursor, size_t size) {
    void *copy = malloc(size + 1);
    if (copy)
        memcpy(copy, *cursor, size);
    *cursor += size;
    return copy;
}

bool plan_decode(const void *bytes, size_t size, struct plan *out, struct error *error) {
    *out = (struct plan){0};
    struct plan_header header;
    if (size < sizeof header)
        return fail(error, MSG(plan_cut_short));
    memcpy(&header, bytes, sizeof header);
    if (header.magic != PLAN_MAGIC)
        return fail(error, MSG(plan_bad_start));
    if (header.region_count > PLAN_REGION_LIMIT || header.operation_count > PLAN_OPERATION_LIMIT ||
        header.data_size > PLAN_DATA_LIMIT || header.choice_count > PLAN_CHOICE_LIMIT)
        return fail(error, MSG(plan_over_limit));
    size_t region_bytes = header.region_count * sizeof *out->regions;
    size_t operation_bytes = header.operation_count * sizeof *out->operations;
    if (size != sizeof header + region_bytes + operation_bytes + header.data_size)
        return fail(error, MSG(plan_bad_length));

    const unsigned char *cursor = (const unsigned char *)bytes + sizeof header;
    out->regions = take(&cursor, region_bytes);
    out->operations = take(&cursor, operation_bytes);
    out->data = take(&cursor, header.data_size);
    if (!out->regions || !out->operations || !out->data) {
        plan_free(out);
        return fail(error, MSG(out_of_memory));
    }
    out->region_count = header.region_count;
    out->operation_count = header.operation_count;
    out->data_size = header.data_size;
    out->choice_count = header.choice_count;
    memcpy(out->options, header.options, sizeof out->options);
    return true;
}

void plan_free(struct plan *plan) {
    free(plan->regions);
    free(plan->operations);
    free(plan->data);
    *plan = (struct plan){0};
}
