/* The commands of paceline-server. Each takes the arguments after its name and returns the
 * exit code. */
#pragma once

int command_serve(int argc, char **argv);
int command_user_add(int argc, char **argv);
int command_user_list(int argc, char **argv);
int command_user_logins(int argc, char **argv);
int command_user_import(int argc, char **argv);
int command_user_role(int argc, char **argv);
int command_user_reset(int argc, char **argv);
int command_user_ban(int argc, char **argv);
int command_user_unban(int argc, char **argv);
int command_user_export(int argc, char **argv);
int command_user_delete(int argc, char **argv);
int command_invite_create(int argc, char **argv);
int command_event_create(int argc, char **argv);
int command_event_list(int argc, char **argv);
int command_event_riders(int argc, char **argv);
int command_event_message(int argc, char **argv);
int command_event_delay(int argc, char **argv);
int command_event_remove(int argc, char **argv);
int command_event_end(int argc, char **argv);
int command_event_cancel(int argc, char **argv);
int command_event_restart(int argc, char **argv);
int command_event_starts(int argc, char **argv);
int command_event_place(int argc, char **argv);
int command_event_flags(int argc, char **argv);
int command_event_trace(int argc, char **argv);
int command_event_finalise(int argc, char **argv);
int command_event_reopen(int argc, char **argv);
int command_ruling_add(int argc, char **argv);
int command_ruling_undo(int argc, char **argv);
int command_ruling_list(int argc, char **argv);
int command_series_create(int argc, char **argv);
int command_series_list(int argc, char **argv);
int command_series_standings(int argc, char **argv);
int command_results(int argc, char **argv);
int command_replay_verify(int argc, char **argv);
int command_course_add(int argc, char **argv);
int command_course_list(int argc, char **argv);
int command_course_inspect(int argc, char **argv);
int command_backup(int argc, char **argv);
int command_restore(int argc, char **argv);
int command_predict(int argc, char **argv);
int command_simulate(int argc, char **argv);
