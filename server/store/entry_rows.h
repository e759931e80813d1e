/* Who has entered an event, who is kept out of it, and who has which number (a seat) in a race that
 * is not over. A race's log has no names, so a restart needs the seats. Lists are released with
 * free(). */
#pragma once

#include "server/store/event_rows.h"

/* Adds the entry, or renews its rating and forgets the changes. A category of 0 keeps the one that
 * it has. */
bool store_put_entry(Store *store, EventId id, const EntryRow *entry, Error *err);
/* Its category and start, as an organiser sets them. ERR_NOT_FOUND if it has not entered. */
bool store_edit_entry(Store *store, EventId id, const EntryRow *entry, Error *err);
/* For the entrants of an event that has been edited. Pens and starts that it no longer has go. */
bool store_note_changes(Store *store, const Event *event, EventChanges changes, Error *err);
bool store_remove_entry(Store *store, EventId id, AccountId account, Error *err);
/* Its account, rating and category; all 0 if it has not entered. */
bool store_get_entry(Store *store, EventId id, AccountId account, EntryRow *entry, Error *err);
EntryRow *store_list_entries(Store *store, EventId id, int *count, Error *err); /* by name */
/* Keeps the account out of the event. Once that has begun, its entry stays with its result. */
bool store_bar_rider(Store *store, EventId id, AccountId account, bool drops_entry, Error *err);
/* ERR_NOT_FOUND if it is not barred. */
bool store_unbar_rider(Store *store, EventId id, const Account *account, Error *err);
/* With only their accounts and names. */
EntryRow *store_list_barred(Store *store, EventId id, int *count, Error *err);
/* ERR_DENIED if it is barred. */
bool store_check_not_barred(Store *store, EventId id, AccountId account, Error *err);
/* All 0 for somebody who is in no team. */
bool store_get_membership(Store *store, AccountId account, Membership *membership, Error *err);
/* Whether they head the series' table of this category. An event with none takes any table. */
bool store_wears_leaders_jersey(Store *store, const Event *event, AccountId account, int category,
                                bool *wears, Error *err);
/* Whoever is barred from one is barred from the other. */
bool store_copy_entries(Store *store, EventId from, EventId to, Error *err);

typedef struct {
    RiderNumber rider;
    AccountId account;
    char name[NAME_SIZE]; /* only read */
    Look look;
    int rating;
    Body body;
    int64_t seated_ms;
    Membership membership; /* with its number; the name and the kit are only read */
} SeatRow;

/* Replaces whoever had the number in an earlier pen of the event. */
bool store_put_seat(Store *store, EventId id, const SeatRow *seat, Error *err);
bool store_set_seat_team(Store *store, EventId id, RiderNumber rider, const Membership *membership,
                         Error *err);
bool store_clear_seats(Store *store, EventId id, Error *err);
SeatRow *store_list_seats(Store *store, EventId id, int *count, Error *err); /* free() it */
/* An event under way in which the account has a seat, or 0. */
bool store_find_race_under_way(Store *store, AccountId account, EventId *id, Error *err);
