/* What the server tells the riders of a race without being asked. */
#pragma once

#include "server/api/call.h"

/* The results of an ended training ride. */
void race_news_send_results(Caller *caller, const LiveRace *live);
