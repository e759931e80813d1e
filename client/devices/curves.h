/* The watts that it takes to turn a classic trainer at a given speed. */
#pragma once

/* Curves are numbered from 1; 0 is none. */
enum { CURVE_COUNT = 7 };

const char *curve_key(int curve);    /* as in the settings: "kinetic-road-machine" */
const char *curve_title(int curve);  /* for people */
const char *const *curve_keys(void); /* all of them, and then NULL */
double curve_power_w(int curve, double speed_kmh);
