/* What the site offers, the API's own description, and the types that all modules use. */
#include "server/store/site.h"
#include "common/text.h"
#include "common/verdict.h"
#include "server/api/api.h"
#include "server/http/openapi.h"
#include "server/store/devices.h"
#include "server/store/problems.h"

static json_t *languages_among(struct request *request, const json_t *devices) {
    json_t *languages = request_pack(request, "[]");
    for (enum language language = 0; language < LANGUAGE_COUNT; language++) {
        bool offered = false;
        for (size_t i = 0; i < json_array_size(devices); i++)
            offered |= offers_language(json_array_get(devices, i), language_name(language));
        if (offered)
            json_array_append_new(languages, json_string(language_name(language)));
    }
    return languages;
}

static json_t *site_document(struct request *request) {
    json_t *devices = devices_list(request->db);
    return request_pack(request, "{s:s, s:s, s:O, s:O, s:O, s:{s:I, s:I, s:I, s:I}}", "version",
                        WAVEJUDGE_VERSION, "registration", site_registration(request->db),
                        "languages", languages_among(request, devices), "default_device",
                        json_object_get(json_array_get(devices, 0), "model"), "devices", devices,
                        "limits", "source_bytes", (json_int_t)SOURCE_LIMIT_BYTES,
                        "submissions_per_hour", (json_int_t)settings.submissions_per_hour,
                        "queued_per_user", (json_int_t)settings.queued_per_user,
                        "gpu_seconds_per_day", (json_int_t)settings.gpu_seconds_per_day);
}

static void describe_site(struct request *request) {
    reply_json(request, 200, site_document(request));
}

INPUT(followed, OPTIONAL(text, problem, "string `Whose editions to follow`"));

static void follow_site(struct request *request, const struct followed *query) {
    const char *slug = query->problem;
    const json_t *problem = slug ? require_problem(request, slug) : NULL;
    if (slug && !problem)
        return;
    request_watch(request, TOPIC_DEVICES);
    request_watch(request, TOPIC_SITE);
    stream_send(request, "site", site_document(request));
    if (!problem)
        return;
    json_t *edition = request_pack(request, "{}");
    copy_members(edition, problem, MEMBERS("slug", "version", "revision"));
    request_watch(request, TOPIC_PROBLEMS);
    stream_send(request, "problem", edition);
}

static void describe_api(struct request *request) {
    reply_blob(request, 200, "application/json", openapi_document());
}

static const struct named_type types[] = {
    {"Error", "{type: string, title: string, status: int, detail: string, "
              "code: string `A stable word for programs, such as not_found`, "
              "detail_code: string `Names the detail's text, for translating it`, "
              "detail_arguments: object, request_id: string, ...}"},
    {"Verdict", "'accepted' | 'wrong_answer' | 'compile_error' | 'runtime_error' | 'time_limit' | "
                "'memory_limit' | 'rule_violation' | 'judge_error'"},
    {"Mode", "'sample' | 'test' | 'rank'"},
    {"Language", "'hip' | 'cuda' | 'triton'"},
    {"Timing", "'measured' | 'modelled'"},
    {"Medal", "'bronze' | 'silver' | 'gold'"},
    {"DeviceKind", "'emu' | 'hip' | 'cuda'"},
    {"Registration", "'open' | 'invitation' | 'closed'"},
    {"Device", "{model: string, kind: DeviceKind, name: string, harness_version: int, "
               "timing: Timing, online: bool, languages: Language[]}"},
    {"Site", "{version: string, registration: Registration, languages: Language[], "
             "default_device: string, devices: Device[], limits: {source_bytes: int, "
             "submissions_per_hour: int, queued_per_user: int, gpu_seconds_per_day: int}}"},
    {"ProblemEdition", "{slug: string, version: int, revision: int}"},
    {0},
};

static const struct route routes[] = {
    {"GET", "/site", ACCESS_OPEN, describe_site, "Devices, languages and limits",
     .returns = "200 Site"},
    {"GET", "/events", ACCESS_PUBLIC, TAKING(follow_site, followed),
     "Live: the events site (Site) and problem (ProblemEdition), at once and at each change",
     .returns = "200 text/event-stream"},
    {"GET", "/openapi.json", ACCESS_OPEN, describe_api, "This description", .returns = "200 object",
     .lane = LANE_NONE},
    {0},
};

const struct module site_module = {"site", types, routes};
