/* Who is asking, by bearer token or by cookie, and whether the route lets them. */
#ifndef SERVER_API_ACCESS_H
#define SERVER_API_ACCESS_H

#include "server/api/api.h"

/* Sets the request's caller, or answers 401 or 403. */
bool access_check(struct request *request);

/* NULL without an Authorization header; empty when that is of another scheme. */
const char *access_bearer_token(const struct request *request);

/* NULL without the session cookie. */
const char *access_cookie_token(struct request *request);

/* Answers 403 unless the request comes from our own pages. */
bool access_require_own_page(struct request *request);

/* Adds the session cookie to the answer. NULL removes it. */
void access_set_cookie(struct request *request, const char *token);

#endif
