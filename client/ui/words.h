/* Numbers and errors as a rider reads them. Each function returns `out`. */
#pragma once

#include "common/event/listing.h"

enum { WORDS_SIZE = 600 };

/* "850 m", "12.6 km" */
char *words_distance(char out[WORDS_SIZE], double distance_m);
/* "1 lap", "3 laps" */
char *words_count(char out[WORDS_SIZE], int count, const char *noun);
/* Negative is ahead of you: "−0.6", "+12", "+1:05" */
char *words_gap(char out[WORDS_SIZE], double gap_s);
/* Behind the winner, finer the closer it was: "+0.042", "+7.3", "+1:05" */
char *words_margin(char out[WORDS_SIZE], double margin_s);
/* "0:42", "59:59", "3 h 05 min", "2 days". It reaches 0:00 only when the time is up. */
char *words_countdown(char out[WORDS_SIZE], double left_s);
/* "1st", "12th", "22nd" */
char *words_ordinal(char out[WORDS_SIZE], int position);
/* "23.5 km · 2 laps · Lake", "45 min · Lake" */
char *words_race(char out[WORDS_SIZE], const ListedEvent *event);
/* With a capital letter. */
char *words_title(char out[WORDS_SIZE], const char *name);
/* An error's message as a sentence. `advice` says what to do, unless it is NULL or the message
 * already does so after a semicolon or ", so". */
char *words_problem(char out[WORDS_SIZE], const char *message, const char *advice);
