/* A stick is made when its port is first used, and kept, so that all its users meet at one. */
#include "client/sensors/radios.h"

#include "client/sensors/ant_port.h"
#include "common/base/memory.h"
#include "common/base/text.h"

#include <stdlib.h>
#include <string.h>

typedef struct Plugged {
    char port[PATH_SIZE];
    AntStick *stick;
    struct Plugged *next;
} Plugged;

struct Radios {
    pthread_mutex_t bluetooth_turn;
    pthread_mutex_t lock; /* guards all below */
    SensorSetup setup;
    Plugged *plugged;
};

Radios *radios_create(void)
{
    Radios *radios = memory_zeroed(1, sizeof *radios);
    pthread_mutex_init(&radios->bluetooth_turn, NULL);
    pthread_mutex_init(&radios->lock, NULL);
    return radios;
}

void radios_destroy(Radios *radios)
{
    for (Plugged *plugged = radios->plugged, *next; plugged; plugged = next) {
        next = plugged->next;
        ant_stick_destroy(plugged->stick);
        free(plugged);
    }
    pthread_mutex_destroy(&radios->bluetooth_turn);
    pthread_mutex_destroy(&radios->lock);
    free(radios);
}

bool radios_configure(Radios *radios, const SensorSetup *setup, Error *err)
{
    SensorSetup merged = *setup;
    const char *key = getenv("PACELINE_ANT_KEY");
    if (key && *key && !setup_set_ant_key(&merged, key, err))
        return error_prefix(err, "PACELINE_ANT_KEY");
    pthread_mutex_lock(&radios->lock);
    radios->setup = merged;
    pthread_mutex_unlock(&radios->lock);
    return true;
}

static bool read_key(Radios *radios, uint8_t out[ANT_KEY_SIZE], Error *err)
{
    pthread_mutex_lock(&radios->lock);
    bool is_set = text_to_bytes(radios->setup.ant_key, out, ANT_KEY_SIZE);
    pthread_mutex_unlock(&radios->lock);
    return is_set || error_set(err, ERR_NOT_FOUND,
                               "the ANT+ network key is not set; get it from Garmin at "
                               "thisisant.com, and enter it in the trainer settings or with "
                               "`paceline sensors set --ant-key KEY`");
}

bool radios_have_ant_key(Radios *radios, Error *err)
{
    uint8_t key[ANT_KEY_SIZE];
    return read_key(radios, key, err);
}

static AntStick *stick_at(Radios *radios, const char *port)
{
    pthread_mutex_lock(&radios->lock);
    Plugged *plugged = radios->plugged;
    while (plugged && strcmp(plugged->port, port) != 0)
        plugged = plugged->next;
    if (!plugged) {
        plugged = memory_zeroed(1, sizeof *plugged);
        text_copy(plugged->port, sizeof plugged->port, port);
        plugged->stick = ant_stick_create(plugged->port);
        plugged->next = radios->plugged;
        radios->plugged = plugged;
    }
    pthread_mutex_unlock(&radios->lock);
    return plugged->stick;
}

bool radios_open_ant(Radios *radios, const char *port, AntWish wish, AntChannel *out, Error *err)
{
    char named[PATH_SIZE], found[PATH_SIZE];
    pthread_mutex_lock(&radios->lock);
    text_copy(named, sizeof named, *port ? port : radios->setup.ant_stick);
    pthread_mutex_unlock(&radios->lock);
    uint8_t key[ANT_KEY_SIZE];
    return ant_port_find(named, ANT_PORTS_FOLDER, found, err) && read_key(radios, key, err) &&
           ant_channel_open(stick_at(radios, found), key, wish, out, err);
}

bool radios_take_bluetooth_turn(Radios *radios, Halt halt)
{
    while (pthread_mutex_trylock(&radios->bluetooth_turn) != 0)
        if (!halt_sleep(halt, WORKER_POLL_MS))
            return false;
    return true;
}

void radios_end_bluetooth_turn(Radios *radios)
{
    pthread_mutex_unlock(&radios->bluetooth_turn);
}
