/* The steps that the table of tasks is made of. Each is named for its column there. */
#pragma once

#include "server/api/call.h"

/* account_tasks.c */
TaskStep task_hello, task_sign_up, finish_sign_up, task_log_in, wait_to_guess, finish_log_in;
TaskStep task_resume, task_log_out, task_change_password, finish_change_password, task_set_body;
TaskStep task_set_look;

/* member_tasks.c */
TaskStep task_add_user, finish_add_user, report_users, report_logins, report_user_logins;
TaskStep task_set_role, task_set_ban, task_create_invite, task_reset_password, finish_import_users;
TaskStep report_export_me, report_export_user, task_delete_user, wait_for_erasure;

/* ride_tasks.c */
TaskStep task_keep_ride, report_keep_ride, report_rides, report_ride, report_ride_summaries;
TaskStep report_delete_ride;

/* event_tasks.c */
TaskStep report_courses, report_course, finish_add_course;
TaskStep report_events, finish_events, task_create_event, task_open_quick_race;

/* result_tasks.c */
TaskStep task_get_results, task_add_ruling, task_undo_ruling, task_set_final, report_results;
TaskStep report_rider, report_trace;

/* series_tasks.c */
TaskStep task_create_series, report_series, report_standings;

/* control_tasks.c */
TaskStep task_get_roster, task_set_start, task_announce, task_delay_event, task_remove_rider;
TaskStep task_cancel_event, task_end_event, wait_for_end, wait_for_gun;

/* race_tasks.c */
TaskStep task_enter, task_withdraw, task_train, wait_for_training, finish_resume_training;
TaskStep task_leave, task_pause, task_say;

/* watch_tasks.c */
TaskStep task_get_live, report_live, finish_watch, task_follow, report_replay;
