/* One try at a link to a device: all that a kind of link is given. It connects once, carries
 * packets both ways, and returns when halted or with the reason why the link failed. */
#pragma once

#include "client/sensors/device.h"
#include "client/sensors/radios.h"
#include "client/sensors/source.h"

typedef struct {
    Device *device;
    Source source;
    Radios *radios;
    Halt halt;
    Error cause;
    DeviceNotes notes;
    bool is_paired, has_sought_host;
} Attempt;

/* Each lives in NAME_link.c. */
void dircon_link_run(Attempt *attempt);
void bluez_link_run(Attempt *attempt);
void ant_link_run(Attempt *attempt);
