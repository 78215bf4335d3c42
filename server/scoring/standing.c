#include "server/scoring/standing.h"

#include <math.h>
#include <string.h>

#include "common/problem/problem.h"

/* The emulator's harnesses before this one timed small shapes, which stored versions still name. */
#define SAMPLING_HARNESS 3

static const json_t *thresholds_on(const json_t *problem, const char *device_model) {
    const struct device_model *model = device_model_by_id(device_model);
    return problem_thresholds(json_object_get(problem, "medals"), model ? model->kind : "");
}

static struct workload workload_of(const json_t *shape) {
    return (struct workload){
        json_get_number(shape, "least_bytes", 0), json_get_number(shape, "operations", 0),
        json_get_flag(shape, "uses_matrix_unit"), json_get_flag(shape, "has_8_bit_products")};
}

/* A stored version may have no list of shapes, and is then ranked on the one that it describes. */
static double mean_roofline_ns(const json_t *problem, const struct device_model *model,
                               int64_t harness_version) {
    bool is_small = harness_version < SAMPLING_HARNESS && strcmp(model->id, "emu") == 0;
    const json_t *ranked =
        json_object_get(json_object_get(problem, "ranked"), is_small ? "emu" : "gpu");
    const json_t *shapes = json_object_get(ranked, "shapes");
    struct workload works[PROBLEM_SHAPE_LIMIT] = {workload_of(ranked)};
    size_t count = 1;
    for (; count < json_array_size(shapes) && count < COUNT_OF(works); count++)
        works[count] = workload_of(json_array_get(shapes, count));
    return roofline_mean_ns(model, works, count);
}

json_t *standing_roofline_ns(const json_t *problem, const char *device_model,
                             int64_t harness_version) {
    const struct device_model *model = device_model_by_id(device_model);
    return model ? json_integer(llround(mean_roofline_ns(problem, model, harness_version))) : NULL;
}

json_t *standing_share(const json_t *problem, const char *device_model, int64_t harness_version,
                       int64_t time_ns) {
    const struct device_model *model = device_model_by_id(device_model);
    if (!model || time_ns <= 0)
        return NULL;
    return json_real(fmin(1, mean_roofline_ns(problem, model, harness_version) / (double)time_ns));
}

json_t *standing_score(const json_t *share) {
    return json_is_number(share) ? json_real(roofline_score(json_number_value(share))) : NULL;
}

const char *standing_medal(const json_t *problem, const char *device_model, const json_t *share) {
    return problem_medal(thresholds_on(problem, device_model),
                         json_is_number(share) ? json_number_value(share) : -1);
}

const char *standing_top_medal(const json_t *problem, const char *device_model) {
    double gold = json_get_number(thresholds_on(problem, device_model), "gold", 0);
    return gold < PROBLEM_NO_GOLD ? "gold" : "silver";
}

const json_t *standing_next_rung(const json_t *rungs) {
    for (size_t i = 0; i < json_array_size(rungs); i++)
        if (!json_says(json_array_get(rungs, i), "status", "solved"))
            return json_array_get(rungs, i);
    return NULL;
}

static bool was_begun(const json_t *rungs) {
    for (size_t i = 0; i < json_array_size(rungs); i++)
        if (!json_says(json_array_get(rungs, i), "status", "new"))
            return true;
    return false;
}

/* The lowest rank is suggested first. Scores end at 100. */
static double suggestion_rank(const json_t *rungs, const json_t *rung) {
    if (rung == standing_next_rung(rungs))
        return was_begun(rungs) ? -2 : -1;
    if (!json_says(rung, "status", "solved") || json_says(rung, "medal", "gold") ||
        json_says(rung, "medal", json_get_text(rung, "top_medal", "gold")))
        return INFINITY;
    return json_get_number(rung, "score", 0);
}

json_t *standing_next_step(const json_t *ladders) {
    const json_t *best = NULL, *best_ladder = NULL, *ladder, *rung;
    double best_rank = INFINITY;
    size_t i, j;
    json_array_foreach(ladders, i, ladder) {
        const json_t *rungs = json_object_get(ladder, "rungs");
        json_array_foreach(rungs, j, rung) {
            double rank = suggestion_rank(rungs, rung);
            if (rank < best_rank) {
                best_rank = rank;
                best = rung;
                best_ladder = ladder;
            }
        }
    }
    if (!best)
        return json_null();
    return json_pack("{s:O, s:O, s:O, s:s}", "slug", json_object_get(best, "slug"), "title",
                     json_object_get(best, "title"), "ladder", json_object_get(best_ladder, "id"),
                     "reason", best_rank < 0 ? "unsolved" : "improve");
}
