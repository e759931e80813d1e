/* Plays a Synth on the speaker, from a step of the loop, so that a slow frame leaves no gap. */
#pragma once

#include "client/sound/synth.h"

/* NULL where there is no speaker. */
Synth *sound_start(void);
void sound_stop(Synth *synth); /* accepts NULL */
