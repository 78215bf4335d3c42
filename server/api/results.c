/* The type of a judge's result. docs/results.md explains each field. */
#include "server/api/api.h"

static const struct named_type types[] = {
    {"Float", "number | 'nan' | 'inf' | '-inf'"},
    {"Case", "{name?: string, shape?: object, verdict: Verdict, output?: string, index?: int, "
             "position?: int[], got?: Float | null, expected?: Float | null, "
             "allowed?: Float | null, wrong?: int, checked?: int, "
             "map?: {rows: int, columns: int, cells: string} | null, inputs?: object, "
             "outputs?: object, ...}"},
    {"Finding", "{kind: string, line: int `0 when there is none`, message: string, "
                "severity?: string, column?: int, other_line?: int, kernel?: string, ...}"},
    {"KernelProfile", "{name: string, launches?: int, time_ns?: number | null, registers?: int, "
                      "lds_bytes?: int, occupancy?: Float, lines?: object[], "
                      "disassembly?: object[], ...}"},
    {"ResultDetail",
     "{message?: string, spread?: number | null, runs?: int | null, "
     "unranked_reason?: string | null, cases?: Case[], findings?: Finding[], "
     "profile?: {kernels?: KernelProfile[], roofline?: object | null, summary?: string | null, ...}"
     " | null, compiler_log?: string, printed?: string, environment?: {driver?: string | null, "
     "toolchain?: string | null, problem_version?: int, problem_hash?: string, "
     "harness_version?: int(1..1000000), roofline_version?: int | null, ...}, stages?: map<int>, "
     "card?: 'ok' | 'hung' | 'sick', ...}"},
    {0},
};

const struct module results_module = {"results", types, (const struct route[]){{0}}};
