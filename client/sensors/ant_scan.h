/* The search for ANT+ devices, on the channels that paired ones leave free. */
#pragma once

#include "client/sensors/finds.h"
#include "client/sensors/radios.h"

/* Notes devices until halted, or until the stick fails. */
void ant_scan(Radios *radios, Finds *finds, Halt halt, Error *cause);
