/* FTMS over a Direct Connect socket. */
#pragma once

#include "client/sensors/transport.h"

/* A TransportRun. */
void dircon_link_run(Device *device, const Source *source, Error *cause);
