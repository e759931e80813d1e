/* From what a rider chose to what a server is asked for. */
#pragma once

#include "client/link/entrant.h"
#include "client/store/settings.h"

/* The last training ride again. It points into `settings`. */
Training training_from_settings(const Settings *settings);
