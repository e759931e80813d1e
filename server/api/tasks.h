/* The steps that the table in api.c is made of. A `finish` step runs after a password's hash. */
#pragma once

#include "server/api/call.h"
#include "server/store/series_rows.h"

/* account_tasks.c */
TaskStep task_sign_up, finish_sign_up, task_log_in, finish_log_in, task_resume, task_log_out;
TaskStep task_list_logins, task_set_body, task_add_user, finish_add_user, task_list_users;
TaskStep task_list_user_logins, task_create_invite, task_change_password, finish_change_password;

/* member_tasks.c */
TaskStep task_set_role, task_set_ban, task_reset_password, task_import_users;
TaskStep task_export_me, task_export_user, task_delete_user;
bool find_member(Call *call, const char *name, Account *account, Error *err);
bool read_role(Wire__Role sent, Role *role, Error *err);                /* none is a rider */
void hang_up_member(Call *call, AccountId account, const char *reason); /* but not the caller */
Wire__Invite *make_invite(Call *call, Invite wanted, int days, Error *err);

/* event_tasks.c */
TaskStep task_list_courses, task_get_course, task_add_course;
TaskStep task_list_events, task_create_event, task_open_quick_race;

/* result_tasks.c */
TaskStep task_get_results, task_add_ruling, task_undo_ruling, task_set_final;
/* As ridden, of a member who came to the start. */
bool find_result(Call *call, EventId event, const char *name, Result *result, Error *err);

/* live_tasks.c */
TaskStep task_get_live, task_set_start;

/* rider_tasks.c */
TaskStep task_get_rider, task_get_trace;

/* series_tasks.c */
TaskStep task_create_series, task_list_series, task_get_standings;
bool find_series(Call *call, const char *name, Series *series, Error *err);

/* control_tasks.c */
TaskStep task_get_roster, task_announce, task_delay_event, task_remove_rider, task_cancel_event;
/* *live is NULL until somebody has opened its pen, and when no server runs. */
bool find_open_event(Call *call, EventId id, Event *event, LiveRace **live, Error *err);
/* `live` may be NULL. */
Wire__Presence presence_of(const Call *call, const LiveRace *live, AccountId account);

/* race_tasks.c */
TaskStep task_enter, task_withdraw, task_train, task_resume_training, task_leave, task_pause;
TaskStep task_say;
void say_to_race(Api *api, RaceId race, RiderNumber speaker, const char *text);

/* watch_tasks.c */
TaskStep task_watch, task_follow, task_get_replay;
