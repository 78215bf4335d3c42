#include "server/store/site.h"

#include "server/settings.h"

const char *site_registration(struct db *db) {
    const char *chosen = db_text(db, "SELECT registration FROM site");
    return chosen ? chosen : registration_names[settings.registration];
}

void site_set_registration(struct db *db, const char *registration) {
    db_run(db, "UPDATE site SET registration = $1", registration);
}
