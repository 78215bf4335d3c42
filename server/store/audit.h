/* The audit log: who changed what. */
#ifndef SERVER_STORE_AUDIT_H
#define SERVER_STORE_AUDIT_H

#include "server/store/db.h"

struct audit_entry {
    int64_t actor_id;   /* 0 for the server itself */
    int64_t contest_id; /* or 0 */
    const char *action; /* "user.update" */
    const char *subject;
    const json_t *details; /* an object without secrets, or NULL */
};

void audit_add(struct db *db, const struct audit_entry *entry);

/* AuditEntry rows, newest first. A contest of 0 lists all. */
json_t *audit_list(struct db *db, int64_t contest_id, int64_t before, int64_t limit);

#endif
