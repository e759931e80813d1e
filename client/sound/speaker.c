#include "client/sound/speaker.h"

#include "common/base/file.h"
#include "common/base/memory.h"

#include <SDL.h>

enum { BUFFER_SAMPLES = 1024 };

struct Speaker {
    SDL_AudioDeviceID device;
    Synth synth; /* under the device's lock */
};

static void fill(void *context, Uint8 *bytes, int size)
{
    Speaker *speaker = context;
    synth_render(&speaker->synth, (float *)(void *)bytes, size / sizeof(float));
}

/* Asked for a card that is not there, ALSA fills the terminal with complaints. */
static bool may_have_device(void)
{
    return getenv("SDL_AUDIODRIVER") || getenv("PULSE_SERVER") || getenv("XDG_RUNTIME_DIR") ||
           file_exists("/dev/snd");
}

Speaker *speaker_open(void)
{
    if (!may_have_device() || SDL_InitSubSystem(SDL_INIT_AUDIO) != 0)
        return NULL;
    Speaker *speaker = memory_zeroed(1, sizeof *speaker);
    SDL_AudioSpec wanted = {.freq = SYNTH_HZ,
                            .format = AUDIO_F32SYS,
                            .channels = 1,
                            .samples = BUFFER_SAMPLES,
                            .callback = fill,
                            .userdata = speaker};
    speaker->device = SDL_OpenAudioDevice(NULL, 0, &wanted, NULL, 0);
    if (!speaker->device) {
        speaker_close(speaker);
        return NULL;
    }
    SDL_PauseAudioDevice(speaker->device, 0);
    return speaker;
}

void speaker_close(Speaker *speaker)
{
    if (!speaker)
        return;
    SDL_CloseAudioDevice(speaker->device);
    SDL_QuitSubSystem(SDL_INIT_AUDIO);
    free(speaker);
}

void speaker_set(Speaker *speaker, const Ambience *ambience)
{
    if (!speaker)
        return;
    SDL_LockAudioDevice(speaker->device);
    speaker->synth.wanted = *ambience;
    SDL_UnlockAudioDevice(speaker->device);
}

void speaker_cue(Speaker *speaker, Cue cue)
{
    if (!speaker)
        return;
    SDL_LockAudioDevice(speaker->device);
    synth_cue(&speaker->synth, cue);
    SDL_UnlockAudioDevice(speaker->device);
}
