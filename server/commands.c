#include "server/commands.h"

#include "server/api/api.h"
#include "server/api/credentials.h"
#include "server/store/audit.h"
#include "server/store/tokens.h"
#include "server/store/users.h"

bool command_reset_admin(struct db *db, const char *name, const char **secret,
                         struct error *error) {
    if (!username_check(name, error))
        return false;
    struct arena *arena = db_arena(db);
    users_create(db, name, NULL, "");
    int64_t id = id_of(users_by_name(db, name));
    *secret = password_generate(arena);
    users_set_password_hash(db, id, password_hash(arena, *secret));
    users_update(db, id, arena_keep(arena, json_pack("{s:s, s:b}", "role", "admin", "banned", 0)));
    tokens_revoke_access(db, id);
    audit_add(db, &(struct audit_entry){.action = "user.reset_admin", .subject = name});
    return true;
}

bool command_first_admin(struct db *db, const char *name, const char **secret,
                         struct error *error) {
    return users_has_other_admin(db, 0) ||
           command_reset_admin(db, name ? name : "admin", secret, error);
}

bool command_worker_token(struct db *db, const char *name, const char **secret,
                          struct error *error) {
    (void)error;
    tokens_revoke_named(db, "worker", name);
    const json_t *token = tokens_create(db, &(struct token_terms){.kind = "worker", .name = name});
    *secret = json_get_text(token, "token", NULL);
    audit_add(db, &(struct audit_entry){.action = "worker_token.create", .subject = name});
    return true;
}
