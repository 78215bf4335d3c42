/* Health, readiness and metrics, at the root. */
#include <inttypes.h>
#include <sodium.h>
#include <string.h>

#include "messages/admin.h"
#include "server/api/access.h"
#include "server/http/daemon.h"
#include "server/http/links.h"
#include "server/metrics.h"
#include "server/store/queue.h"
#include "server/store/site.h"
#include "server/store/workers.h"

static void report_health(struct request *request) {
    reply_pack(request, 200, "{s:s}", "status", "ok");
    request->reply.is_quiet = true;
}

/* If the query fails, the dispatcher answers 503. So does the daemon while it stops. */
static void report_readiness(struct request *request) {
    site_registration(request->db);
    report_health(request);
}

static void write_queue(struct buffer *out, const json_t *depths) {
    static const struct {
        const char *name, *member, *help;
    } gauges[] = {{"queue_depth", "waiting", "Jobs that wait."},
                  {"queue_running", "running", "Jobs that workers hold."},
                  {"queue_oldest_seconds", "oldest_seconds",
                   "Age of the oldest waiting job, but for rejudges of practice and baselines."}};
    for (size_t gauge = 0; gauge < COUNT_OF(gauges); gauge++) {
        metrics_describe(out, gauges[gauge].name, "gauge", gauges[gauge].help);
        for (size_t i = 0; i < json_array_size(depths); i++) {
            const json_t *row = json_array_get(depths, i);
            buffer_printf(out, "wavejudge_%s{device=", gauges[gauge].name);
            metrics_quote(out, json_get_text(row, "model", ""));
            buffer_printf(out, "} %.10g\n", json_get_number(row, gauges[gauge].member, 0));
        }
    }
}

static void write_cards(struct buffer *out, const json_t *offers) {
    static const struct {
        const char *name, *state, *help;
    } gauges[] = {{"card_online", "online", "1 for a worker's device that takes jobs."},
                  {"card_sick", "sick", "1 for a worker's device that has failed its probe."}};
    for (size_t gauge = 0; gauge < COUNT_OF(gauges); gauge++) {
        metrics_describe(out, gauges[gauge].name, "gauge", gauges[gauge].help);
        for (size_t i = 0; i < json_array_size(offers); i++) {
            const json_t *offer = json_array_get(offers, i);
            buffer_printf(out, "wavejudge_%s{worker=", gauges[gauge].name);
            metrics_quote(out, json_get_text(offer, "worker", ""));
            buffer_puts(out, ",device=");
            metrics_quote(out, json_get_text(offer, "model", ""));
            buffer_printf(out, "} %d\n", json_says(offer, "state", gauges[gauge].state));
        }
    }
}

static void write_gauge(struct buffer *out, const char *name, const char *help, int64_t value) {
    metrics_describe(out, name, "gauge", help);
    buffer_printf(out, "wavejudge_%s %" PRId64 "\n", name, value);
}

static bool require_metrics_token(struct request *request) {
    const char *given = access_bearer_token(request), *wanted = settings.metrics_token;
    return !*wanted ||
           (given && strlen(given) == strlen(wanted) &&
            sodium_memcmp(given, wanted, strlen(wanted)) == 0) ||
           refuse(request, 401, "unauthenticated", MSG(metrics_need_token));
}

static void report_metrics(struct request *request) {
    if (!require_metrics_token(request))
        return;
    struct buffer out = {0};
    write_queue(&out, queue_depths(request->db));
    write_cards(&out, workers_offers(request->db));
    write_gauge(&out, "database_up", "1 when PostgreSQL answers.", !db_failure(request->db));
    db_rollback(request->db); /* the metrics matter most when the database is away */
    write_gauge(&out, "connections", "Open connections.", links_count());
    write_gauge(&out, "live_streams", "Open streams of events.", daemon_stream_count());
    metrics_write(&out);
    reply_bytes(request, 200, "text/plain; version=0.0.4; charset=utf-8", out.data, out.length);
    request->reply.is_quiet = true;
    buffer_free(&out);
}

static const struct route routes[] = {
    {"GET", "/healthz", ACCESS_OPEN, report_health, "The process is alive",
     .returns = "200 {status: 'ok'}", .lane = LANE_NONE, .at_root = true},
    {"GET", "/readyz", ACCESS_OPEN, report_readiness,
     "It reaches the database, and is not stopping", .returns = "200 {status: 'ok'}",
     .at_root = true},
    {"GET", "/metrics", ACCESS_OPEN, report_metrics, "Metrics for Prometheus",
     .returns = "200 text/plain", .at_root = true},
    {0},
};

const struct module health_module = {"health", NULL, routes};
