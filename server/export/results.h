/* A board as JSON, which the pages use too, and as a spreadsheet. */
#ifndef SERVER_EXPORT_RESULTS_H
#define SERVER_EXPORT_RESULTS_H

#include "common/json.h"
#include "server/scoring/scoreboard.h"

json_t *results_problems(const struct history *history);
json_t *results_row(const struct history *history, const struct scoreboard_row *row);
json_t *results_rows(const struct history *history, const struct scoreboard *board);

/* [{id, citation, team_ids}], with the IDs that ICPC's tools know. An award nobody won is left out.
 */
json_t *results_awards(const struct history *history, const struct scoreboard *board);

/* UTF-8 with a byte order mark and CRLF, which is what spreadsheets open without asking. */
void results_csv(const struct history *history, const struct scoreboard *board, bool modelled,
                 struct buffer *out);

json_t *results_points(int64_t score);

#endif
