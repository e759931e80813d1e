/* ANT+ FE-C, the trainer profile, as pure functions of pages. Tacx also sends it over Bluetooth.
 * A value that a page marks as missing is -1. */
#pragma once

#include "client/protocols/ant_pages.h"

typedef enum {
    FEC_CALIBRATION = 1,
    FEC_CALIBRATING = 2,
    FEC_GENERAL = 16,
    FEC_TRAINER = 25,
    FEC_RESISTANCE = 48,
    FEC_TARGET_POWER = 49,
    FEC_WIND = 50,
    FEC_TRACK = 51,
    FEC_USER = 55,
    FEC_REQUEST = 70,
    FEC_COMMAND_STATUS = 71,
    FEC_PRODUCT = 81,
} FecPageNumber;

enum { FEC_NEEDS_ZERO_OFFSET = 1, FEC_NEEDS_SPIN_DOWN = 2, FEC_NEEDS_USER = 4 };
enum { FEC_STATUS_UNSUPPORTED = 2 };

/* Only the group that `number` names is filled. */
typedef struct {
    uint8_t number;
    struct {
        int type, distance_m, heart_rate_bpm, state;
        double elapsed_s, speed_mps;
    } general;
    struct {
        int events, cadence_rpm, accumulated_w, power_w, needs, limit, state;
    } trainer;
    struct {
        int page, sequence, status;
        uint8_t echo[4];
    } command;
    struct {
        int software;
        uint32_t serial;
    } product;
    struct {
        bool succeeded, fast_enough;
        double target_kmh;
    } calibration; /* for FEC_CALIBRATING too */
} FecPage;

FecPage fec_decode(const uint8_t page[ANT_PAGE_SIZE]);

TrainerCommand fec_encode_resistance(double share);
TrainerCommand fec_encode_target_power(double power_w);
TrainerCommand fec_encode_wind(SensorRoad road);
TrainerCommand fec_encode_track(SensorRoad road);
TrainerCommand fec_encode_user(double mass_kg);
TrainerCommand fec_encode_request(FecPageNumber wanted);
TrainerCommand fec_encode_spin_down(void);
