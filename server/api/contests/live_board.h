/*
 * The public and jury boards that readers share. One reader computes a board while the others
 * wait for it, and a live viewer gets only the rows that changed since its last event.
 */
#ifndef SERVER_API_CONTESTS_LIVE_BOARD_H
#define SERVER_API_CONTESTS_LIVE_BOARD_H

#include "server/api/contests/standings.h"

/* The caller has checked the right to this board, and has begun no transaction. */
void live_board_reply(struct request *request, int64_t contest_id, enum audience audience);
void live_board_stream(struct request *request, int64_t contest_id, enum audience audience);

#endif
