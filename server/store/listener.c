#include "server/store/listener.h"

#include <libpq-fe.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>

#include "common/clock.h"
#include "common/log.h"
#include "messages/admin.h"
#include "server/store/db.h"
#include "server/topics.h"

#define PAUSE_MS 200

static pthread_t thread;
static atomic_bool stopping;

static PGconn *subscribe(struct error *error) {
    PGconn *connection = db_connect(error);
    if (!connection)
        return NULL;
    PGresult *result = PQexec(connection, "LISTEN " DB_CHANNEL);
    bool listening = PQresultStatus(result) == PGRES_COMMAND_OK;
    PQclear(result);
    if (!listening) {
        error_set(error, MSG(listen_failed, .words = PQerrorMessage(connection)));
        PQfinish(connection);
        return NULL;
    }
    topics_set_hearing(true);
    return connection;
}

/* Returns when the connection is lost or the server stops. */
static void relay(PGconn *connection) {
    while (!stopping && PQconsumeInput(connection)) {
        for (PGnotify *notice; (notice = PQnotifies(connection)); PQfreemem(notice))
            topics_change(notice->extra);
        poll(&(struct pollfd){.fd = PQsocket(connection), .events = POLLIN}, 1, PAUSE_MS);
    }
}

static void *listen_until_stopped(void *first_connection) {
    for (PGconn *connection = first_connection;;) {
        relay(connection);
        PQfinish(connection);
        if (stopping)
            return NULL;
        topics_set_hearing(false);
        log_event(LOG_LEVEL_WARNING, "database_lost", NULL);
        for (struct error error; !(connection = subscribe(&error)); clock_sleep_ms(PAUSE_MS))
            if (stopping)
                return NULL;
        log_event(LOG_LEVEL_INFO, "database_back", NULL);
    }
}

bool listener_start(struct error *error) {
    PGconn *connection = subscribe(error);
    return connection && (pthread_create(&thread, NULL, listen_until_stopped, connection) == 0 ||
                          fail(error, MSG(cannot_start_listener)));
}

void listener_stop(void) {
    stopping = true;
    pthread_join(thread, NULL);
}
