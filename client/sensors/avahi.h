/* Direct Connect trainers on the local network, through Avahi's mDNS. */
#pragma once

#include "client/sensors/finds.h"
#include "client/sensors/source.h"
#include "client/sensors/worker.h"

/* Gives the address of a `.local` name. Any other host, and every host where Avahi is not running,
 * is copied as it is, for the system's resolver. */
bool avahi_resolve(Halt halt, const char *host, char out[SOURCE_PLACE_SIZE], Error *cause);
/* The `.local` name of the trainer at an IPv4 address and port. False if none announces itself. */
bool avahi_find_host(Halt halt, const Source *trainer, char out[SOURCE_PLACE_SIZE]);
/* Notes trainers until halted, or until it fails. */
void avahi_scan(Finds *finds, Halt halt, Error *cause);
