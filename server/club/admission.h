/* Getting into an event, and out of it again before the start. */
#pragma once

#include "server/club/races.h"

typedef struct {
    const Account *account;
    Look look;
    int category;    /* to ride up; 0 for their own */
    bool no_trainer; /* their watts are not measured */
} Applicant;

/* Stores the entry and, if the pen is open, puts the rider in it, or back in the race. *live is
 * NULL while the pen is shut. */
bool admission_enter(Races *races, Store *store, const Applicant *applicant, Event *event,
                     LiveRace **live, Error *err);
bool admission_withdraw(Races *races, Store *store, AccountId account, const Event *event,
                        Error *err);
