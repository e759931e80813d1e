/* How strong a rider is, as one number: 250 points are worth 1 W/kg at threshold. It begins at the
 * rider's power, moves with results against other people, and never falls far below that power. */
#pragma once

#include "server/records/career.h"
#include "server/store/event_rows.h"

enum { RATING_PER_WKG = 250, POWER_REMEMBERED_DAYS = 90 };

bool rating_of(Store *store, const Account *account, Rating *rating, Error *err);
int rating_category(int points);
/* The threshold of a bot in the middle of this category. */
double rating_usual_wkg(int category);
/* Sets each row's rating_change. `rows` are the judged results. */
void rating_weigh(const Event *event, ResultRow *rows, int count);
