/* Disk space that is set aside, so that a full disk costs no race and stops no start.
 *
 * The room belongs to the files that will need it, as blocks beyond their ends. A big file that is
 * deleted in an emergency would not do: whatever filled the disk would take that space as well.
 * The database's room is in its write-ahead log, which takes every commit and may grow while the
 * database itself cannot. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define RESERVE_SPARE_FILE "reserve"

typedef struct {
    int people, bots;
} Headcount;

/* Renews the room that any database keeps. False means that the disk is full. */
bool reserve_renew(const char *database);
/* These set aside what the field needs, or less if the disk is nearly full. */
void reserve_for_results(const char *database, Headcount field);
bool reserve_for_race_log(int descriptor, Headcount field); /* false if it got less */
/* Whether this much more would still leave the space that the reserves of races to come are taken
 * from: 1 GB, or half of a smaller disk. */
bool reserve_leaves_room_for(const char *folder, int64_t bytes);
/* Gives back the room beyond the end of a file that nobody is appending to. */
void reserve_release(const char *path);

/* Call before SQLite opens the database, so that it leaves the room in the log's index alone.
 * Returns a descriptor, which must stay open for as long as the database, or -1 with no index. */
int reserve_hold_index(const char *database);
void reserve_for_index(int descriptor);

/* A small file, for when another program has opened the database and so deleted the log with its
 * room. It is made while the disk has space, and emptied when it has none. */
void reserve_spend_spare_if_full(const char *folder);
void reserve_keep_spare(const char *folder);
