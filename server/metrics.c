#include "server/metrics.h"

#include <inttypes.h>
#include <stdatomic.h>

#include "common/clock.h"

static const double bounds[] = {0.001, 0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 120};

struct histogram {
    _Atomic int64_t buckets[COUNT_OF(bounds) + 1], total_ns;
};

static const struct {
    const char *name, *help;
} counter_names[COUNTER_COUNT] = {
    {"cache_hits_total", "Answers that came from memory."},
    {"results_total", "Results that workers delivered to this server."},
    {"judge_errors_total", "Those of the results that were judge_error."},
    {"leases_expired_total", "Jobs that this server took back from silent workers."},
};

static const char *const stage_names[] = {"queued", "compile", "test", "timing", "card", "total"};

static _Atomic int64_t counters[COUNTER_COUNT], answers[600];
static struct histogram handler_times, stage_times[COUNT_OF(stage_names)];

static void observe(struct histogram *histogram, int64_t nanoseconds) {
    size_t bucket = 0;
    while (bucket < COUNT_OF(bounds) && (double)nanoseconds > bounds[bucket] * NS_PER_SECOND)
        bucket++;
    histogram->buckets[bucket]++;
    histogram->total_ns += nanoseconds;
}

void metrics_count(enum counter counter) {
    counters[counter]++;
}

void metrics_count_answer(int status) {
    answers[(size_t)status % COUNT_OF(answers)]++;
}

void metrics_time_handler(int64_t nanoseconds) {
    observe(&handler_times, nanoseconds);
}

void metrics_time_stages(const json_t *stages, int64_t queued_ns) {
    observe(&stage_times[0], queued_ns);
    for (size_t i = 1; i < COUNT_OF(stage_names); i++) {
        char key[32];
        snprintf(key, sizeof key, "%s_ns", stage_names[i]);
        int64_t spent = json_get_integer(stages, key, 0);
        if (spent > 0)
            observe(&stage_times[i], spent);
    }
}

void metrics_describe(struct buffer *out, const char *name, const char *type, const char *help) {
    buffer_printf(out, "# HELP wavejudge_%s %s\n# TYPE wavejudge_%s %s\n", name, help, name, type);
}

void metrics_quote(struct buffer *out, const char *text) {
    buffer_puts(out, "\"");
    for (; *text; text++) {
        if (*text == '"' || *text == '\\' || *text == '\n')
            buffer_puts(out, "\\");
        buffer_append(out, *text == '\n' ? "n" : text, 1);
    }
    buffer_puts(out, "\"");
}

static void write_histogram(struct buffer *out, const char *name, const char *stage,
                            struct histogram *histogram) {
    int64_t count = 0;
    for (size_t i = 0; i <= COUNT_OF(bounds); i++) {
        count += histogram->buckets[i];
        buffer_printf(out, "wavejudge_%s_bucket{stage=\"%s\",le=", name, stage);
        if (i < COUNT_OF(bounds))
            buffer_printf(out, "\"%g\"} %" PRId64 "\n", bounds[i], count);
        else
            buffer_printf(out, "\"+Inf\"} %" PRId64 "\n", count);
    }
    buffer_printf(out, "wavejudge_%s_sum{stage=\"%s\"} %.6f\n", name, stage,
                  (double)histogram->total_ns / NS_PER_SECOND);
    buffer_printf(out, "wavejudge_%s_count{stage=\"%s\"} %" PRId64 "\n", name, stage, count);
}

void metrics_write(struct buffer *out) {
    for (size_t i = 0; i < COUNTER_COUNT; i++) {
        metrics_describe(out, counter_names[i].name, "counter", counter_names[i].help);
        buffer_printf(out, "wavejudge_%s %" PRId64 "\n", counter_names[i].name,
                      (int64_t)counters[i]);
    }
    metrics_describe(out, "http_requests_total", "counter", "Answers, by status.");
    for (size_t status = 0; status < COUNT_OF(answers); status++)
        if (answers[status])
            buffer_printf(out, "wavejudge_http_requests_total{status=\"%zu\"} %" PRId64 "\n",
                          status, (int64_t)answers[status]);
    metrics_describe(out, "http_seconds", "histogram", "Time that handlers ran.");
    write_histogram(out, "http_seconds", "handler", &handler_times);
    metrics_describe(out, "stage_seconds", "histogram", "Time that judgings spent in each stage.");
    for (size_t i = 0; i < COUNT_OF(stage_names); i++)
        write_histogram(out, "stage_seconds", stage_names[i], &stage_times[i]);
}
