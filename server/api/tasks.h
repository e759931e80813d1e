/* The steps that the table of tasks is made of. Each is named for its column there. */
#pragma once

#include "server/api/call.h"

/* account_tasks.c */
TaskStep task_hello, task_sign_up, finish_sign_up, task_log_in, wait_to_guess, finish_log_in;
TaskStep task_resume, task_log_out, task_change_password, finish_change_password, task_set_look;

/* member_tasks.c */
TaskStep task_add_user, finish_add_user, report_users, report_logins, report_user_logins;
TaskStep task_set_body, task_set_name, task_edit_user, task_set_role, task_set_ban;
TaskStep report_export_me, report_export_user, task_delete_user, wait_for_erasure;
TaskStep report_class, task_set_class;

/* team_tasks.c */
TaskStep report_teams, task_create_team, task_edit_team, task_delete_team, task_add_to_team;
TaskStep task_remove_from_team, report_rider_and_team;

/* invite_tasks.c */
TaskStep task_get_invite, task_create_invite, task_reset_password, report_invites;
TaskStep task_revoke_invite, finish_preview_users, finish_import_users;

/* club_tasks.c */
TaskStep task_get_club, task_set_club, task_check_club, task_await_change, wait_for_change;
TaskStep report_acts, report_backups, task_make_backup, wait_for_backup, finish_make_backup;
TaskStep task_get_backup;

/* node_tasks.c */
TaskStep task_list_nodes, task_drain_node;

/* ride_tasks.c */
TaskStep task_keep_ride, report_keep_ride, report_rides, report_ride, report_ride_summaries;
TaskStep report_delete_ride;

/* remote_tasks.c */
TaskStep task_use_remote, task_show_dashboard;

/* workout_tasks.c */
TaskStep report_workouts, task_share_workout, task_unshare_workout;

/* course_tasks.c */
TaskStep report_courses, report_course, report_route, finish_add_course, finish_rename_course,
    finish_set_scenery, task_set_retired;

/* event_tasks.c */
TaskStep report_events, finish_events, report_finished_events, report_rounds;
TaskStep task_create_event, task_open_quick_race, task_edit_event, task_copy_event;

/* result_tasks.c */
TaskStep task_get_results, task_add_ruling, task_undo_ruling, task_set_final, report_results;
TaskStep report_rider, report_trace, task_get_story, report_story;

/* series_tasks.c */
TaskStep task_create_series, task_edit_series, task_delete_series, report_series, task_set_weight;
TaskStep task_set_marshals;

/* standings_tasks.c */
TaskStep report_standings;

/* control_tasks.c */
TaskStep task_get_roster, task_set_start, task_announce, task_delay_event, task_remove_rider;
TaskStep task_readmit_rider, task_cancel_event, task_end_event, wait_for_end, wait_for_gun;

/* race_tasks.c */
TaskStep task_add_entry, task_enter, task_withdraw, task_train, wait_for_training;
TaskStep task_ride_again, report_ride_again, finish_ride_again, finish_resume_training, task_leave,
    task_pause, task_say;

/* watch_tasks.c */
TaskStep task_get_live, report_live, finish_watch, task_follow, report_replay;
