/* The problem list, statements, hints and worked kernels. */
#include "server/api/problems.h"

#include <string.h>

#include "common/problem/translated.h"
#include "messages/submissions.h"
#include "server/api/markdown.h"
#include "server/catalogue.h"
#include "server/http/language.h"
#include "server/scoring/standing.h"
#include "server/store/problems.h"

static const char *better_medal(const char *one, const char *other) {
    return strcmp(one, "gold") == 0 || strcmp(other, "bronze") == 0 ? one : other;
}

/* A medal from a board that has started anew stays until the entry that won it is judged again. */
static const char *medal_of(const json_t *entry, const char *model) {
    const char *medal = standing_medal(entry, model, json_object_get(entry, "share"));
    const json_t *kept;
    size_t i;
    json_array_foreach(json_object_get(entry, "kept_bests"), i, kept) {
        medal = better_medal(medal, standing_medal(kept, model, json_object_get(kept, "share")));
    }
    return medal;
}

json_t *problem_entries(struct request *request, int64_t viewer, int64_t user_id,
                        const json_t *device, int64_t problem_id) {
    const char *model = json_get_text(device, "model", "");
    json_t *entries = problems_list(request->db, viewer, user_id, model, problem_id), *entry;
    size_t i;
    json_array_foreach(entries, i, entry) {
        bool solved = json_says(entry, "status", "solved");
        json_object_set_new(entry, "medal", json_text(solved ? medal_of(entry, model) : NULL));
        json_object_set_new(entry, "top_medal", json_string(standing_top_medal(entry, model)));
        json_object_set_new(entry, "ladder",
                            json_text(catalogue_ladder_of(json_get_text(entry, "slug", ""))));
        json_object_del(entry, "medals");
        json_object_del(entry, "kept_bests");
    }
    return entries;
}

static void list_problems(struct request *request, const struct on_device *query) {
    const json_t *device = require_device(request, query->device);
    int64_t viewer = request->caller.user_id;
    if (!device)
        return;
    json_t *entries = problem_entries(request, viewer, viewer, device, 0);
    for (size_t i = 0; i < json_array_size(entries); i++)
        problem_add_search_words(request_translation(request), json_array_get(entries, i));
    reply_json(request, 200, entries);
}

/* Only the English description is stored. Any other is made from the package. */
static void translate_detail(struct request *request, const json_t *problem, json_t *detail) {
    const struct translation *translation = request_translation(request);
    const char *text =
        translation ? problems_package(request->db, json_get_text(problem, "hash", "")) : NULL;
    json_t *package = text ? arena_keep(&request->arena, json_loads(text, 0, NULL)) : NULL;
    struct problem *loaded = package ? problem_load_package(package, NULL) : NULL;
    if (loaded)
        json_object_set_new(detail, "description", problem_describe_in(translation, loaded));
    problem_free(loaded);
}

static json_t *detail_of(struct request *request, const json_t *problem) {
    return problems_detail(request->db, id_of(problem), request->caller.user_id);
}

static const json_t *all_hints(const json_t *detail) {
    return json_object_get(json_object_get(detail, "description"), "hints");
}

static json_t *opened_hints(struct request *request, const json_t *detail) {
    const json_t *hints = all_hints(detail);
    size_t opened = (size_t)json_get_integer(detail, "hints_opened", 0);
    json_t *shown = json_array();
    for (size_t i = 0; i < opened && i < json_array_size(hints); i++) {
        const char *text = translation_text(request_translation(request), "problem",
                                            json_string_value(json_array_get(hints, i)));
        json_array_append_new(shown, json_pack("{s:s, s:o}", "text", text, "html",
                                               json_text(markdown_render(&request->arena, text))));
    }
    return request_pack(request, "{s:i, s:o}", "hint_count", (int)json_array_size(hints), "hints",
                        shown);
}

/* Those of a hidden problem stay shut, or a contestant could simply give up. */
static bool kernels_are_open(const json_t *problem, const json_t *detail) {
    return json_get_flag(problem, "can_manage") ||
           (!json_get_flag(problem, "hidden") &&
            (json_get_flag(detail, "solved") || json_get_flag(detail, "gave_up")));
}

static void show_problem(struct request *request, const struct on_device *query) {
    const json_t *problem = require_problem(request, request->path.slug);
    const json_t *device = problem ? require_device(request, query->device) : NULL;
    if (!device)
        return;
    int64_t viewer = request->caller.user_id;
    json_t *detail = detail_of(request, problem);
    translate_detail(request, problem, detail);
    json_t *page = json_object_get(detail, "description");
    const char *html = markdown_render(&request->arena, json_get_text(page, "statement", ""));
    json_object_update(page, opened_hints(request, detail));
    json_object_update(
        page, json_array_get(problem_entries(request, viewer, viewer, device, id_of(problem)), 0));
    json_object_update(page,
                       request_pack(request, "{s:o, s:b, s:b, s:O}", "statement_html",
                                    json_text(html), "gave_up", json_get_flag(detail, "gave_up"),
                                    "kernels_open", kernels_are_open(problem, detail),
                                    "kernel_count", json_object_get(detail, "kernel_count")));
    copy_members(page, problem, MEMBERS("revision"));
    problem_add_search_words(request_translation(request), page);
    reply_json(request, 200, page);
}

static void open_hint(struct request *request) {
    const json_t *problem = require_practice_problem(request, request->path.slug);
    if (!problem)
        return;
    problems_open_hint(request->db, id_of(problem), request->caller.user_id,
                       (int64_t)json_array_size(all_hints(detail_of(request, problem))));
    reply_json(request, 200, opened_hints(request, detail_of(request, problem)));
}

static void give_up(struct request *request) {
    const json_t *problem = require_practice_problem(request, request->path.slug);
    if (!problem)
        return;
    problems_give_up(request->db, id_of(problem), request->caller.user_id);
    reply_empty(request);
}

static void list_kernels(struct request *request) {
    const json_t *problem = require_practice_problem(request, request->path.slug);
    if (!problem)
        return;
    if (!kernels_are_open(problem, detail_of(request, problem))) {
        reply_error(request, 403, "locked", MSG(worked_kernels_locked));
        return;
    }
    json_t *kernels = problems_kernels(request->db, id_of(problem));
    problem_translate_lessons(request_translation(request), kernels);
    reply_json(request, 200, kernels);
}

static const struct named_type types[] = {
    {"Standing", "{status: 'new' | 'tried' | 'solved', medal: Medal | null, "
                 "top_medal: Medal `Silver where the problem has no gold on the device`, "
                 "time_ns: int | null `The best on the device`, "
                 "share: number | null `Of the roofline`, score: number | null, "
                 "submission_id: int | null}"},
    {"ProblemEntry",
     "{slug: string, title: string, summary: string, version: int, "
     "difficulty: string, tags: string[], ladder: string | null, hidden: bool, "
     "tag_names: string[] `The tags in the language that was asked for`, "
     "keywords: string `Its title, summary and tags in every language, to search in`, "
     "solvers: int, ...Standing}"},
    {"Hints", "{hint_count: int, hints: {text: string, html: string}[] `Those that are open`}"},
    {"Thresholds", "{silver: number, gold: number}"},
    {"RankedShape", "{shape: map<number>, least_bytes: number, operations: number, "
                    "uses_matrix_unit: bool, ...}"},
    {"RankedShapes",
     "{...RankedShape, shapes?: RankedShape[] `All; the first is also given here`, ...}"},
    {"Problem",
     "{...ProblemEntry, ...Hints, revision: int `Changes with any part of the problem`, "
     "signature: string, "
     "arguments: {name: string, type: string, c_type: string, role: string, ...}[], "
     "statement: string `Markdown`, "
     "statement_html: string `Safe to show. TeX is in spans of the class math`, "
     "starters: map<string>, example: {inputs: Inputs, outputs: object}, "
     "medals: {gpu: Thresholds, emu: Thresholds, hip?: Thresholds `On AMD cards, in place of "
     "gpu`}, "
     "ranked: {gpu: RankedShapes, emu: RankedShapes}, "
     "small_shapes?: Shape[] `Where the emulator checks every element. It samples the ranked "
     "ones`, "
     "items?: {unit: 'images' | 'tokens', count: number} | null `What a ranked time yields`, "
     "forbids_libraries: bool, gave_up: bool, kernels_open: bool, kernel_count: int, ...}"},
    {0},
};

static const struct route routes[] = {
    {"GET", "/problems", ACCESS_PUBLIC, TAKING(list_problems, on_device),
     "The problems, with your standing on each", .returns = "200 ProblemEntry[]"},
    {"GET", "/problems/{slug}", ACCESS_PUBLIC, TAKING(show_problem, on_device), "A problem",
     .returns = "200 Problem"},
    {"POST", "/problems/{slug}/hints", ACCESS_USER, open_hint, "Open the next hint",
     .returns = "200 Hints"},
    {"POST", "/problems/{slug}/give-up", ACCESS_USER, give_up,
     "Give up, which opens the worked kernels", .returns = "204"},
    {"GET", "/problems/{slug}/kernels", ACCESS_USER, list_kernels,
     "The worked kernels, from plain to tuned",
     .returns = "200 {name: string, language: Language, source: string}[]"},
    {0},
};

const struct module problems_module = {"problems", types, routes};
