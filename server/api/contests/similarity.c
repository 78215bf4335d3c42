/* The report of entries that resemble another team's, or a worked kernel. */
#include "server/scoring/similarity.h"

#include <stdlib.h>
#include <string.h>

#include "server/api/contests/contest.h"
#include "server/store/contests/contests.h"
#include "server/store/contests/entries.h"

#define ENTRIES_OF_EACH_TEAM 3
#define MATCH_LIMIT 200 /* for each problem */

/* One problem's sources, each with what the report says of it. */
struct corpus {
    struct source *sources;
    json_t **sides;
    size_t count;
};

static void add_source(struct request *request, struct corpus *corpus, enum source_kind kind,
                       const json_t *row) {
    corpus->sources[corpus->count] =
        (struct source){kind, json_get_integer(row, "team_id", 0),
                        strcmp(json_get_text(row, "language", ""), "triton") == 0,
                        json_get_text(row, "source", "")};
    corpus->sides[corpus->count++] =
        request_pack(request, "{s:O?, s:O?, s:O?}", "submission_id", json_object_get(row, "id"),
                     "team", json_object_get(row, "team"), "kernel", json_object_get(row, "name"));
}

static struct corpus gather(struct request *request, json_t *entries, json_t *given) {
    json_t *kernels = json_object_get(given, "kernels"), *starter;
    size_t room = json_array_size(entries) + json_array_size(kernels) +
                  json_object_size(json_object_get(given, "starters")) + 1;
    struct corpus corpus = {arena_allocate(&request->arena, room * sizeof *corpus.sources),
                            arena_allocate(&request->arena, room * sizeof(json_t *)), 0};
    for (size_t i = 0; i < json_array_size(entries); i++)
        add_source(request, &corpus, SOURCE_ENTRY, json_array_get(entries, i));
    for (size_t i = 0; i < json_array_size(kernels); i++)
        add_source(request, &corpus, SOURCE_WORKED, json_array_get(kernels, i));
    const char *language;
    json_object_foreach(json_object_get(given, "starters"), language, starter) {
        add_source(request, &corpus, SOURCE_STARTER,
                   request_pack(request, "{s:s, s:O}", "language", language, "source", starter));
    }
    return corpus;
}

static int compare_pairs(const void *left, const void *right) {
    const struct similar_pair *a = left, *b = right;
    if (a->share != b->share)
        return a->share > b->share ? -1 : 1;
    return b->shared_runs - a->shared_runs;
}

/* Keeps the closest pair of each two teams, and of each team with the worked kernels. */
static void report_pairs(struct request *request, const json_t *problem,
                         const struct corpus *corpus, struct similar_pair *pairs, size_t count,
                         json_t *matches) {
    json_t *seen = request_pack(request, "{}");
    qsort(pairs, count, sizeof *pairs, compare_pairs);
    for (size_t i = 0; i < count && json_object_size(seen) < MATCH_LIMIT; i++) {
        int64_t a = corpus->sources[pairs[i].first].team_id;
        int64_t b = corpus->sources[pairs[i].second].team_id;
        char key[48];
        snprintf(key, sizeof key, "%" PRId64 " %" PRId64, a < b ? a : b, a < b ? b : a);
        if (json_object_get(seen, key))
            continue;
        json_object_set(seen, key, json_true());
        json_array_append_new(
            matches,
            json_pack("{s:O, s:f, s:i, s:O, s:O}", "label", json_object_get(problem, "label"),
                      "share", pairs[i].share, "shared_runs", pairs[i].shared_runs, "first",
                      corpus->sides[pairs[i].first], "second", corpus->sides[pairs[i].second]));
    }
}

INPUT(least_likeness, OPTIONAL(integer, percent, "int(10..100) = 70 `The least share to report`"));

static void report_similarity(struct request *request, const struct least_likeness *query) {
    struct contest contest;
    if (!require_organiser(request, &contest))
        return;
    double least_share = (double)query->percent / 100;
    json_t *problems = contests_problems(request->db, contest.id, request->caller.user_id);
    json_t *matches = request_pack(request, "[]");
    bool ok = true;
    for (size_t i = 0; ok && i < json_array_size(problems); i++) {
        const json_t *problem = json_array_get(problems, i);
        json_t *entries =
            entries_to_compare(request->db, contest.id, id_of(problem), ENTRIES_OF_EACH_TEAM);
        struct corpus corpus =
            gather(request, entries, entries_given_sources(request->db, id_of(problem)));
        struct similar_pair *pairs;
        size_t count;
        ok = similarity_find(corpus.sources, corpus.count, least_share, &pairs, &count);
        if (ok && count)
            report_pairs(request, problem, &corpus, pairs, count, matches);
        free(pairs);
        json_array_clear(entries);
    }
    reply_json(request, 200, ok ? matches : NULL);
}

static const struct named_type types[] = {
    {"SimilarSource",
     "{submission_id: int | null, team: string | null, kernel: string | null `a worked one`}"},
    {"SimilarPair",
     "{label: string, share: number `of the shorter source`, shared_runs: int `of 12 tokens`,"
     " first: SimilarSource, second: SimilarSource}"},
    {NULL, NULL},
};

static const struct route routes[] = {
    {"GET", "/contests/{slug}/similarity", ACCESS_USER, TAKING(report_similarity, least_likeness),
     "Compare accepted entries across teams and with the worked kernels (organisers)",
     .returns = "200 SimilarPair[]", .lane = LANE_REPORT},
    {0},
};

const struct module contest_similarity_module = {"Contest similarity", types, routes};
