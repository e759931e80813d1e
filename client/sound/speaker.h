/* Plays a Synth on the usual device. Where there is none, it is NULL, which every call accepts. */
#pragma once

#include "client/sound/synth.h"

typedef struct Speaker Speaker;

Speaker *speaker_open(void);
void speaker_close(Speaker *speaker);
void speaker_set(Speaker *speaker, const Ambience *ambience);
void speaker_cue(Speaker *speaker, Cue cue);
