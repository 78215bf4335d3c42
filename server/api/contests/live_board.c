#include "server/api/contests/live_board.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "common/clock.h"

#define SLOT_COUNT 64
#define PAUSE_NS (150 * NS_PER_MS) /* between live updates, so that a burst of verdicts is one */

struct live_row {
    int64_t team_id;
    uint64_t hash;        /* of all but the rank, which changes whenever another team moves */
    int64_t edition;      /* in which it last changed */
    size_t start, length; /* in the whole board's text */
};

/* Editions rise over all boards, so a viewer's last one is older than all of a new board. */
struct live_board {
    pthread_mutex_t lock;
    int64_t contest_id, edition;
    struct watch watch;
    int64_t began_ns, pause_until_ns, expires_ns;
    struct blob *whole;
    size_t head_length;  /* of the whole text before its rows */
    struct buffer order; /* [[team_id, rank], ...] */
    struct live_row *rows;
    size_t row_count;
    struct blob *update; /* the last one made, which most viewers want too */
    int64_t update_since;
};

static struct live_board boards[SLOT_COUNT];
static _Atomic int64_t last_edition;

static void prepare_locks(void) {
    for (size_t i = 0; i < SLOT_COUNT; i++)
        pthread_mutex_init(&boards[i].lock, NULL);
}

static struct live_board *lock_board(int64_t contest_id, enum audience audience) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, prepare_locks);
    struct live_board *board = &boards[(2 * contest_id + (audience == AUDIENCE_JURY)) % SLOT_COUNT];
    pthread_mutex_lock(&board->lock);
    return board;
}

static bool is_stale(const struct live_board *board) {
    return watch_is_stale(&board->watch) || !topics_are_heard() ||
           clock_now_ns() >= board->expires_ns;
}

static int64_t edition_of_row(const struct live_board *old, const struct live_row *row,
                              int64_t edition) {
    for (size_t i = 0; i < old->row_count; i++)
        if (old->rows[i].team_id == row->team_id)
            return old->rows[i].hash == row->hash ? old->rows[i].edition : edition;
    return edition;
}

/* Writes the row with its rank first, so that the rest can be hashed alone. */
static struct live_row append_row(json_t *row, struct buffer *text, struct buffer *order) {
    struct live_row written = {json_get_integer(row, "team_id", 0), .start = text->length};
    buffer_printf(order, "%s[%" PRId64 ",", order->length ? "," : "", written.team_id);
    json_append(order, json_object_get(row, "rank"));
    buffer_puts(order, "]");
    buffer_puts(text, "{\"rank\":");
    json_append(text, json_object_get(row, "rank"));
    size_t rest = text->length;
    json_object_del(row, "rank");
    json_append(text, row);
    if (text->failed)
        return written;
    text->data[rest] = ',';
    written.hash = text_hash(text->data + rest, text->length - rest);
    written.length = text->length - written.start;
    return written;
}

static void take_document(struct live_board *board, json_t *document) {
    json_t *rows = json_incref(json_object_get(document, "rows"));
    json_object_del(document, "rows");
    struct buffer text = {0};
    json_append(&text, document);
    buffer_truncate(&text, text.length - strlen("}"));
    buffer_puts(&text, ",\"rows\":[");
    board->head_length = text.length;
    buffer_free(&board->order);
    int64_t edition = ++last_edition;
    struct live_row *fresh = allocate((json_array_size(rows) + 1) * sizeof *fresh);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        buffer_puts(&text, i ? "," : "");
        fresh[i] = append_row(json_array_get(rows, i), &text, &board->order);
        fresh[i].edition = edition_of_row(board, &fresh[i], edition);
    }
    buffer_puts(&text, "]}");
    if (text.failed)
        abort(); /* as allocate does */
    /* An unchanged board makes no event, or the events would count tries through the freeze. */
    if (!board->whole || strcmp(board->whole->bytes, text.data) != 0)
        board->edition = edition;
    free(board->rows);
    blob_release(board->whole);
    blob_release(board->update);
    board->rows = fresh;
    board->row_count = json_array_size(rows);
    board->whole = blob_of_bytes(text.data, text.length);
    board->update = NULL;
    buffer_free(&text);
    json_decref(rows);
}

static bool rebuild(struct request *request, struct live_board *board, int64_t contest_id,
                    enum audience audience) {
    int64_t began_ns = clock_now_ns();
    struct watch watch;
    watch_start(&watch);
    standings_watch(&watch, &request->arena, contest_id);
    db_begin_snapshot(request->db);
    struct standings *standings =
        standings_load(request, &(struct contest){.id = contest_id}, audience, 0);
    if (db_failure(request->db))
        return false;
    if (board->contest_id != contest_id) {
        blob_release(board->whole);
        board->whole = NULL;
        board->row_count = 0;
    }
    take_document(board, arena_keep(&request->arena, standings_describe(standings)));
    board->contest_id = contest_id;
    board->watch = watch;
    board->began_ns = began_ns;
    board->pause_until_ns = clock_now_ns() + PAUSE_NS;
    board->expires_ns = began_ns + standings_lifetime_ms(standings) * NS_PER_MS;
    return true;
}

void live_board_reply(struct request *request, int64_t contest_id, enum audience audience) {
    struct live_board *board = lock_board(contest_id, audience);
    bool serves = board->contest_id == contest_id &&
                  (!is_stale(board) || board->began_ns >= request->arrived_ns);
    if (serves || rebuild(request, board, contest_id, audience))
        reply_blob(request, 200, "application/json", board->whole);
    pthread_mutex_unlock(&board->lock);
}

static struct blob *update_since(struct live_board *board, int64_t edition) {
    if (board->update && board->update_since == edition)
        return board->update;
    struct buffer text = {0};
    buffer_append(&text, board->whole->bytes, board->head_length);
    for (size_t i = 0; i < board->row_count; i++) {
        const struct live_row *row = &board->rows[i];
        if (row->edition <= edition)
            continue;
        buffer_puts(&text, text.length > board->head_length ? "," : "");
        buffer_append(&text, board->whole->bytes + row->start, row->length);
    }
    buffer_printf(&text, "],\"order\":[%s]}", buffer_text(&board->order));
    blob_release(board->update);
    board->update = blob_of_bytes(buffer_text(&text), text.length);
    board->update_since = edition;
    buffer_free(&text);
    return board->update;
}

/* During the pause a viewer watches nothing: being woken by each verdict would be for nothing. */
static void wait_for_change(struct request *request, const struct live_board *board) {
    int64_t now = clock_now_ns();
    bool paused = now < board->pause_until_ns;
    if (!paused)
        standings_watch(&request->watch, &request->arena, board->contest_id);
    int64_t due_ns = paused || is_stale(board) ? board->pause_until_ns : board->expires_ns;
    stream_again_in(request, (due_ns - now) / NS_PER_MS + 1);
}

void live_board_stream(struct request *request, int64_t contest_id, enum audience audience) {
    struct live_board *board = lock_board(contest_id, audience);
    bool serves = board->contest_id == contest_id &&
                  (!is_stale(board) || clock_now_ns() < board->pause_until_ns);
    if (serves || rebuild(request, board, contest_id, audience)) {
        if (request->cursor != board->edition)
            stream_send_blob(request, "scoreboard", update_since(board, request->cursor));
        request->cursor = board->edition;
        wait_for_change(request, board);
    }
    pthread_mutex_unlock(&board->lock);
}
