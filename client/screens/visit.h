/* A visit to the client that a club's server serves. The club, the member and the way back are
 * given, so there is no logging in, no other server and no other rider. */
#pragma once

#include "client/store/settings.h"
#include "proto/address.h"

typedef struct {
    ServerAddress server;
    char member[NAME_SIZE];          /* empty for a visitor, who can only watch */
    uint32_t event_id, watched_id;   /* to go straight to; or 0 */
    char source[SETTINGS_TEXT_SIZE]; /* unless empty, used instead of the settings' */
    /* Told what is shown whenever that changes. `event_id` is 0 in training and in the menus. */
    void (*note_ride)(uint32_t event_id, bool is_watching, bool is_riding);
    /* The visit is over: ERR_NONE if by choice, and ERR_DENIED for want of a login. */
    void (*leave)(const Error *why);
} Visit;
