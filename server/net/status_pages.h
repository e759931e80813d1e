/* What the server says over plain HTTP: its health, and its metrics for Prometheus. */
#pragma once

#include "server/race/vitals.h"

#include <libwebsockets.h>

/* The whole response. Close the socket afterwards. */
void status_pages_answer(struct lws *socket, const char *path, const Vitals *vitals,
                         int connection_count);
