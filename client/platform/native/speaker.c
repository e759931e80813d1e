/* SDL's queue for the usual sound device. */
#include "client/platform/display.h"

#include "common/base/file.h"

#include <SDL.h>

enum { BUFFER_SAMPLES = 512 };

static SDL_AudioDeviceID device;

/* Asked for a card that is not there, ALSA fills the terminal with complaints. */
static bool may_have_device(void)
{
    return getenv("SDL_AUDIODRIVER") || getenv("PULSE_SERVER") || getenv("XDG_RUNTIME_DIR") ||
           file_exists("/dev/snd");
}

bool speaker_open(int sample_hz)
{
    SDL_AudioSpec wanted = {
        .freq = sample_hz, .format = AUDIO_F32SYS, .channels = 1, .samples = BUFFER_SAMPLES};
    if (may_have_device() && SDL_InitSubSystem(SDL_INIT_AUDIO) == 0)
        device = SDL_OpenAudioDevice(NULL, 0, &wanted, NULL, 0);
    SDL_PauseAudioDevice(device, 0);
    return device != 0;
}

void speaker_close(void)
{
    SDL_CloseAudioDevice(device);
    device = 0;
}

size_t speaker_samples_waiting(void)
{
    return SDL_GetQueuedAudioSize(device) / sizeof(float);
}

void speaker_play(const float *samples, size_t count)
{
    SDL_QueueAudio(device, samples, count * sizeof(float));
}
