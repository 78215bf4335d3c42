/* Any bytes give either errors or a roster that the store could take. */
#include <stdlib.h>

#include "server/import/roster.h"
#include "tests/fuzz/rig/target.h"

static void require_text(const json_t *list, const char *key) {
    for (size_t i = 0; i < json_array_size(list); i++)
        if (!*json_get_text(json_array_get(list, i), key, ""))
            abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct roster roster;
    roster_read((const char *)data, size, &roster);
    require_text(roster.teams, "name");
    require_text(roster.accounts, "username");
    require_text(roster.errors, "message");
    if (!json_array_size(roster.teams) && !json_array_size(roster.accounts) &&
        !json_array_size(roster.errors))
        abort();
    roster_free(&roster);
    return 0;
}
