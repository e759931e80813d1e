#include "client/sound/sound.h"

#include "client/platform/display.h"
#include "client/platform/loop.h"
#include "common/base/memory.h"

#include <stdlib.h>

enum { BATCH_SAMPLES = SYNTH_HZ / 50, AHEAD_SAMPLES = 3 * BATCH_SAMPLES };

static void step(void *context, int64_t now_ms)
{
    (void)now_ms;
    float samples[BATCH_SAMPLES];
    for (size_t waiting = speaker_samples_waiting(); waiting < AHEAD_SAMPLES;
         waiting += BATCH_SAMPLES) {
        synth_render(context, samples, BATCH_SAMPLES);
        speaker_play(samples, BATCH_SAMPLES);
    }
}

static void open_speaker(void *is_open)
{
    *(bool *)is_open = speaker_open(SYNTH_HZ);
}

Synth *sound_start(void)
{
    bool is_open;
    loop_meanwhile(open_speaker, &is_open);
    if (!is_open)
        return NULL;
    Synth *synth = memory_zeroed(1, sizeof *synth);
    loop_add(step, synth);
    return synth;
}

void sound_stop(Synth *synth)
{
    if (!synth)
        return;
    loop_remove(synth);
    speaker_close();
    free(synth);
}
