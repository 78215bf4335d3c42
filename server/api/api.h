/* What handlers share, and the list of their modules. */
#ifndef SERVER_API_API_H
#define SERVER_API_API_H

#include "server/http/route.h"
#include "server/settings.h"
#include "server/store/db.h"

/* In the order of their types: see struct module. Ends with NULL. */
extern const struct module *const api_modules[];

/* A page of a list, newest first. */
INPUT(page, OPTIONAL(integer, before, "int(1..) `Only ids under this one`"),
      OPTIONAL(integer, limit, "int(1..200) = 50"));

/* The id that the page's ids are under. */
int64_t page_bound(const struct page *page);

INPUT(on_device, OPTIONAL(text, device, "string `A model, a kind, or auto, which is the default`"));

/* The `id` of a row; 0 for NULL. */
int64_t id_of(const json_t *row);

/* Copies those of the members that `from` has. */
void copy_members(json_t *to, const json_t *from, const char *const *names);
#define MEMBERS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Adds an entry to the audit log in the caller's name. */
void audit(struct request *request, const char *action, const char *subject, const json_t *details);

/*
 * These return a row, or answer with an error and return NULL.
 *
 * A problem that the caller may see: {id, slug, title, version, hash, hidden, bundled, contest_id,
 * can_manage, difficulty, tags, medals, ranked}.
 */
json_t *require_problem(struct request *request, const char *slug);

/* The same, unless a contest keeps its practice, hints and worked kernels from the caller. */
json_t *require_practice_problem(struct request *request, const char *slug);

/* A row of the type Device, for a model, a kind, "auto" or NULL. */
json_t *require_device(struct request *request, const char *wanted);

/* The same, but among several it prefers those that offer the language. */
json_t *require_device_for(struct request *request, const char *wanted, const char *language);

json_t *require_user(struct request *request, const char *username);

/* The bytes of a file, from the members NAME and NAME_base64, of which a body must give one. */
bool require_file(struct request *request, const char *name, const char *text, const char *encoded,
                  const char **bytes, size_t *length);

/* Answers 409 when the site would have no admin without this user. */
bool require_other_admin(struct request *request, int64_t user_id);

/* Whether the language is among the `languages` of a device, or of a contest. */
bool offers_language(const json_t *row, const char *language);

#endif
