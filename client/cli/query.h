/* The commands that ask a server one thing and print the answer. */
#pragma once

#include "client/cli/account.h"

typedef void QueryPrint(const LinkAnswer *answer, bool json);

/* Destroys the request and the link, and returns the exit code. */
int query_finish(Link *link, LinkRequest *request, QueryPrint *print, bool json);
