/* Readings for a rider without a trainer, as pure functions of race time. */
#pragma once

#include "client/sensors/reading.h"
#include "common/formats/activity.h"

/* These watts, at the cadence that a rider of this FTP would likely turn. */
SensorReading stand_in_steady(double power_w, double ftp_w, double race_time_s);
/* A recorded ride, repeated, with its faults dropped as a device's would be. */
SensorReading stand_in_replay(const Activity *activity, double race_time_s);
