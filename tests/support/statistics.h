/* Summing up many races, and running them on every core. */
#pragma once

/* Sorts `values`. `share` 0.5 is the median. NaN if there are none. */
double quantile(double *values, int count, double share);
/* Spearman's: 1 when the two lists rise together. */
double rank_correlation(const double *first, const double *second, int count);
/* Calls job(context, 0) to job(context, count - 1), in no order. */
void run_on_all_cores(void (*job)(void *context, int index), void *context, int count);
