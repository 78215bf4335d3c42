#include "judge/compile/modules.h"

#include <string.h>

#include "messages/compile.h"

bool modules_add(struct modules *modules, const struct buffer *code, uint32_t *index,
                 struct outcome *outcome) {
    for (*index = 0; *index < modules->count; ++*index) {
        const struct code_object *known = modules->all[*index];
        if (known->size == code->length &&
            memcmp(known->bytes, buffer_text(code), known->size) == 0)
            return true;
    }
    if (*index == MODULE_LIMIT)
        return reject(outcome, VERDICT_RULE_VIOLATION,
                      MSG(too_many_modules, .limit = MODULE_LIMIT));
    struct error error;
    modules->all[*index] = code_object_read(buffer_text(code), code->length, &error);
    if (!modules->all[*index])
        return reject(outcome, VERDICT_COMPILE_ERROR, MSG(module_unusable, .cause = error.reason));
    modules->count++;
    return true;
}

void modules_free(struct modules *modules) {
    while (modules->count)
        code_object_free(modules->all[--modules->count]);
}
