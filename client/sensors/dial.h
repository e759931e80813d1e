/* Opens a TCP connection to a device without ever being deaf to the end of the ride. */
#pragma once

#include "client/sensors/worker.h"

/* Returns a non-blocking socket, or -1: with a cause, unless it was halted. */
int dial_tcp(Halt halt, const char *host, int port, Error *cause);
/* Words a socket's errno for a rider. Returns false. */
bool dial_explain(int error_number, Error *cause);
