#include "server/store/site.h"

#include "server/settings.h"

const char *site_registration(struct db *db) {
    const char *chosen = db_text(db, "SELECT registration FROM site");
    return chosen ? chosen : registration_names[settings.registration];
}

const char *site_set_registration(struct db *db, const char *registration) {
    db_run(db, "SELECT FROM site FOR UPDATE");
    const char *was = site_registration(db);
    db_run(db, "UPDATE site SET registration = $1", registration);
    db_publish(db, TOPIC_SITE);
    return was;
}
