#include "reference.h"

void reference(const struct arguments *a) {
    expect_norm_backward((struct norm_backward){
        .grad_output = a->grad_output,
        .input = a->input,
        .weight = a->weight,
        .grad_input = a->grad_input,
        .grad_weight = a->grad_weight,
        .grad_bias = a->grad_bias,
        .rows = a->N,
        .columns = a->C,
        .eps = a->eps,
    });
}
