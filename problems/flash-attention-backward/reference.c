#include "reference.h"

#define WIDTH_LIMIT 128

enum gradient {
    BY_QUERY,
    BY_KEY,
    BY_VALUE
};

struct head {
    const double *Q, *K, *V, *O, *dO, *L;
};

static struct head read_head(const struct arguments *a, int64_t number) {
    int64_t size = a->S * a->D, first = number * size;
    return (struct head){span(a->Q, first, size),  span(a->K, first, size),
                         span(a->V, first, size),  span(a->O, first, size),
                         span(a->dO, first, size), span(a->L, number * a->S, a->S)};
}

/* What query i and key j multiply a row by, on its way into a gradient. */
static struct bounded factor(const struct arguments *a, struct head head, enum gradient gradient,
                             int64_t i, int64_t j) {
    double scale = 1 / sqrt((double)a->D), score = 0, change = 0, size = 0;
    for (int64_t d = 0; d < a->D; d++) {
        double upstream = head.dO[i * a->D + d], value = head.V[j * a->D + d],
               output = head.O[i * a->D + d];
        score += head.Q[i * a->D + d] * head.K[j * a->D + d];
        change += upstream * (value - output);
        size += fabs(upstream) * (fabs(value) + fabs(output));
    }
    double weight = exp(score * scale - head.L[i]);
    if (gradient == BY_VALUE)
        return (struct bounded){weight, 0};
    return (struct bounded){scale * weight * change, scale * weight * 32 * FLOAT_ROUNDOFF * size};
}

static void expect_row(const struct arguments *a, struct array *output, enum gradient gradient,
                       int64_t row) {
    struct head head = read_head(a, row / a->S);
    const double *rows = gradient == BY_QUERY ? head.K : gradient == BY_KEY ? head.Q : head.dO;
    bool masked = a->causal && !mistake("no-mask");
    int64_t own = row % a->S, first = masked && gradient != BY_QUERY ? own : 0;
    int64_t end = masked && gradient == BY_QUERY ? own + 1 : a->S;
    double sums[WIDTH_LIMIT] = {0}, squares[WIDTH_LIMIT] = {0}, inherited[WIDTH_LIMIT] = {0};
    for (int64_t other = first; other < end; other++) {
        struct bounded times = gradient == BY_QUERY ? factor(a, head, gradient, own, other)
                                                    : factor(a, head, gradient, other, own);
        for (int64_t d = 0; d < a->D; d++) {
            double element = rows[other * a->D + d], term = times.value * element;
            sums[d] += term;
            squares[d] += term * term;
            inherited[d] += times.error * fabs(element);
        }
    }
    double underflow = 8 * HALF_TINY * sqrt((double)(end - first));
    for (int64_t d; next_column(output, &d);)
        expect(output, sums[d],
               HALF_ROUNDOFF * (2 * fabs(sums[d]) + 8 * sqrt(squares[d])) + inherited[d] +
                   underflow);
}

void reference(const struct arguments *a) {
    struct array *outputs[] = {[BY_QUERY] = a->dQ, [BY_KEY] = a->dK, [BY_VALUE] = a->dV};
    for (enum gradient gradient = BY_QUERY; gradient <= BY_VALUE; gradient++)
        for (int64_t row; next_row(outputs[gradient], a->D, &row);)
            expect_row(a, outputs[gradient], gradient, row);
}
