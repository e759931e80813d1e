/* Readings for a rider without a trainer, as pure functions of race time. */
#pragma once

#include "client/protocols/reading.h"
#include "common/formats/activity.h"

/* These watts, at the cadence that a rider of this FTP would likely turn. */
SensorReading made_up_steady(double power_w, double ftp_w, double race_time_s);
/* A recorded ride, repeated, with its faults dropped as a device's would be. */
SensorReading made_up_replay(const Activity *activity, double race_time_s);
