/* The parts of Garmin's FIT format that reading and writing share. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define FIT_SIGNATURE ".FIT"
#define FIT_EPOCH_UNIX_S 631065600
#define FIT_SEMICIRCLES_PER_DEGREE (2147483648.0 / 180)
#define FIT_ALTITUDE_SCALE 5.0
#define FIT_ALTITUDE_OFFSET_M 500.0

enum { FIT_HEADER_SHORT = 12, FIT_HEADER_LONG = 14, FIT_DEFINITION_FLAG = 0x40 };

typedef enum {
    FIT_ENUM = 0x00,
    FIT_S8 = 0x01,
    FIT_U8 = 0x02,
    FIT_STRING = 0x07,
    FIT_U8Z = 0x0A,
    FIT_S16 = 0x83,
    FIT_U16 = 0x84,
    FIT_S32 = 0x85,
    FIT_U32 = 0x86,
    FIT_U16Z = 0x8B,
    FIT_U32Z = 0x8C,
} FitType;

/* Messages. */
enum {
    FIT_FILE_ID = 0,
    FIT_SESSION = 18,
    FIT_LAP = 19,
    FIT_RECORD = 20,
    FIT_EVENT = 21,
    FIT_DEVICE_INFO = 23,
    FIT_COURSE = 31,
    FIT_ACTIVITY = 34,
};

/* Fields. */
enum {
    FIT_TIMESTAMP = 253,
    FIT_INDEX = 254,
    FIT_RECORD_LATITUDE = 0,
    FIT_RECORD_LONGITUDE = 1,
    FIT_RECORD_ALTITUDE = 2,
    FIT_RECORD_HEART_RATE = 3,
    FIT_RECORD_CADENCE = 4,
    FIT_RECORD_DISTANCE = 5,
    FIT_RECORD_SPEED = 6,
    FIT_RECORD_POWER = 7,
    FIT_RECORD_GRADE = 9,
    FIT_RECORD_ENHANCED_ALTITUDE = 78,
    FIT_EVENT_KIND = 0,
    FIT_EVENT_TYPE = 1,
    FIT_COURSE_NAME = 5,
};

enum { FIT_EVENT_TIMER = 0 };

typedef struct {
    int size; /* 0 for a type that is not an integer */
    int64_t min, max, absent;
} FitInteger;

FitInteger fit_integer_type(int type);
/* CRC-16/ARC. Bytes followed by their own CRC give 0. */
uint16_t fit_crc(const uint8_t *data, size_t size);
