#include "server/api/api.h"

extern const struct module site_module, accounts_module, tokens_module, problems_module,
    ladders_module, boards_module, results_module, submissions_module, worker_module,
    admin_users_module, admin_problems_module, admin_queue_module, health_module;

const struct module *const api_modules[] = {
    &site_module,           &accounts_module,
    &tokens_module,         &problems_module,
    &ladders_module,        &boards_module,
    &results_module,        &submissions_module,
    &worker_module,         &admin_users_module,
    &admin_problems_module, &admin_queue_module,
    &health_module,         NULL,
};
