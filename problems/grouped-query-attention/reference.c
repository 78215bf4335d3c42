#include "reference.h"

void reference(const struct arguments *a) {
    int64_t width = a->head_dim, size = a->seq_len * width,
            group = a->num_q_heads / a->num_kv_heads;
    for (int64_t row; next_row(a->output, width, &row);) {
        int64_t head = row / a->seq_len;
        int64_t shared = mistake("interleaved-groups") ? head % a->num_kv_heads : head / group;
        expect_attention(a->output, (struct attention){
                                        .query = span(a->Q, row * width, width),
                                        .keys = span(a->K, shared * size, size),
                                        .values = span(a->V, shared * size, size),
                                        .count = a->seq_len,
                                        .width = width,
                                    });
    }
}
