#include "server/api/task_table.h"

#include "common/base/memory.h"
#include "server/api/packed_fields.h"
#include "server/api/tasks.h"

#define REQUEST(name) WIRE__REQUEST__BODY_##name

static const Task tasks[] = {
    {REQUEST(HELLO), ROLE_NONE, OF_THE_CLUB, .run = task_hello},
    {REQUEST(SIGN_UP), ROLE_NONE, OF_THE_CLUB, .run = task_sign_up, .hashes = true,
     .finish = finish_sign_up},
    {REQUEST(LOG_IN), ROLE_NONE, OF_THE_CLUB, .run = task_log_in, .wait = wait_to_guess,
     .hashes = true, .finish = finish_log_in},
    {REQUEST(RESUME), ROLE_NONE, OF_THE_CLUB, .run = task_resume},
    {REQUEST(GET_INVITE), ROLE_NONE, OF_THE_CLUB, .run = task_get_invite},
    {REQUEST(GET_CLUB), ROLE_NONE, OF_THE_CLUB, .run = task_get_club},

    {REQUEST(LOG_OUT), ROLE_RIDER, PERSONAL, .run = task_log_out},
    {REQUEST(CHANGE_PASSWORD), ROLE_RIDER, PERSONAL, .run = task_change_password,
     .wait = wait_to_guess, .hashes = true, .finish = finish_change_password},
    {REQUEST(EXPORT_ME), ROLE_RIDER, PERSONAL, .report = report_export_me},
    {REQUEST(LIST_LOGINS), ROLE_RIDER, PERSONAL, .report = report_logins},
    {REQUEST(SET_BODY), ROLE_RIDER, PERSONAL, .run = task_set_body},
    {REQUEST(SET_LOOK), ROLE_RIDER, PERSONAL, .run = task_set_look},
    {REQUEST(SET_NAME), ROLE_RIDER, PERSONAL, .run = task_set_name},
    {REQUEST(GET_CLASS), ROLE_RIDER, PERSONAL, .report = report_class},
    {REQUEST(SET_CLASS), ROLE_RIDER, PERSONAL, .run = task_set_class},
    {REQUEST(LIST_TEAMS), ROLE_RIDER, PUBLIC, .report = report_teams},
    {REQUEST(EDIT_TEAM), ROLE_RIDER, OF_THE_CLUB, .run = task_edit_team},
    {REQUEST(ADD_TO_TEAM), ROLE_RIDER, OF_THE_CLUB, .run = task_add_to_team},
    {REQUEST(REMOVE_FROM_TEAM), ROLE_RIDER, OF_THE_CLUB, .run = task_remove_from_team},
    {REQUEST(AWAIT_CHANGE), ROLE_RIDER, PUBLIC, .listens = true, .run = task_await_change,
     .wait = wait_for_change},
    {REQUEST(LIST_FINISHED_EVENTS), ROLE_RIDER, PUBLIC, .report = report_finished_events},
    {REQUEST(LIST_COURSES), ROLE_RIDER, PUBLIC, .report = report_courses},
    {REQUEST(GET_COURSE), ROLE_RIDER, OF_THE_CLUB, .report = report_course},
    {REQUEST(GET_ROUTE), ROLE_RIDER, OF_THE_CLUB, .report = report_route},
    {REQUEST(LIST_WORKOUTS), ROLE_RIDER, OF_THE_CLUB, .report = report_workouts},
    {REQUEST(USE_REMOTE), ROLE_RIDER, PERSONAL, .run = task_use_remote},
    {REQUEST(SHOW_DASHBOARD), ROLE_RIDER, RIDING, .run = task_show_dashboard},
    {REQUEST(LIST_EVENTS), ROLE_RIDER, PUBLIC, VISITORS_METERED, .report = report_events,
     .finish = finish_events},
    {REQUEST(GET_RESULTS), ROLE_RIDER, PUBLIC, VISITORS_METERED, .run = task_get_results,
     .report = report_results},
    {REQUEST(LIST_SERIES), ROLE_RIDER, PUBLIC, .report = report_series},
    {REQUEST(GET_STANDINGS), ROLE_RIDER, PUBLIC, .report = report_standings},
    {REQUEST(GET_LIVE), ROLE_RIDER, PUBLIC, VISITORS_METERED, .run = task_get_live,
     .report = report_live},
    {REQUEST(GET_RIDER), ROLE_RIDER, PUBLIC, .report = report_rider_and_team},
    {REQUEST(OPEN_QUICK_RACE), ROLE_RIDER, PERSONAL, .run = task_open_quick_race},
    {REQUEST(ENTER), ROLE_RIDER, RIDING, .run = task_enter},
    {REQUEST(ADD_ENTRY), ROLE_RIDER, PERSONAL, .run = task_add_entry},
    {REQUEST(WITHDRAW), ROLE_RIDER, PERSONAL, .run = task_withdraw},
    {REQUEST(TRAIN), ROLE_RIDER, RIDING, .run = task_train},
    {REQUEST(RIDE_AGAIN), ROLE_RIDER, RIDING, .run = task_ride_again, .report = report_ride_again,
     .finish = finish_ride_again},
    {REQUEST(GET_STORY), ROLE_RIDER, PERSONAL, .run = task_get_story, .report = report_story},
    {REQUEST(RESUME_TRAINING), ROLE_RIDER, RIDING, .wait = wait_for_training,
     .finish = finish_resume_training},
    {REQUEST(LEAVE), ROLE_RIDER, RIDING, VISITORS_FREELY, .run = task_leave},
    {REQUEST(PAUSE), ROLE_RIDER, RIDING, .run = task_pause},
    {REQUEST(SAY), ROLE_RIDER, RIDING, .run = task_say},
    {REQUEST(WATCH), ROLE_RIDER, RIDING, VISITORS_METERED, .finish = finish_watch},
    {REQUEST(FOLLOW), ROLE_RIDER, RIDING, VISITORS_FREELY, .run = task_follow},
    {REQUEST(GET_REPLAY), ROLE_RIDER, PERSONAL, VISITORS_METERED, .report = report_replay},
    {REQUEST(KEEP_RIDE), ROLE_RIDER, PERSONAL, .kept_max_bytes = MESSAGE_MAX_BYTES,
     .run = task_keep_ride, .report = report_keep_ride, .writes_rides = true},
    {REQUEST(LIST_RIDES), ROLE_RIDER, PERSONAL, .report = report_rides},
    {REQUEST(GET_RIDE), ROLE_RIDER, PERSONAL, .report = report_ride},
    {REQUEST(GET_RIDE_SUMMARIES), ROLE_RIDER, PERSONAL, .report = report_ride_summaries},
    {REQUEST(DELETE_RIDE), ROLE_RIDER, PERSONAL, .report = report_delete_ride,
     .writes_rides = true},

    {REQUEST(LIST_USERS), ROLE_ORGANISER, OF_THE_CLUB, .report = report_users},
    {REQUEST(CREATE_INVITE), ROLE_ORGANISER, OF_THE_CLUB, .run = task_create_invite},
    {REQUEST(ADD_COURSE), ROLE_ORGANISER, OF_THE_CLUB, .kept_max_bytes = MESSAGE_MAX_BYTES,
     .wait = wait_for_gun, .finish = finish_add_course},
    {REQUEST(CREATE_EVENT), ROLE_ORGANISER, OF_THE_CLUB, .run = task_create_event},
    {REQUEST(GET_ROSTER), ROLE_ORGANISER, OF_THE_CLUB, .run = task_get_roster},
    {REQUEST(ANNOUNCE), ROLE_ORGANISER, OF_THE_CLUB, .run = task_announce},
    {REQUEST(DELAY_EVENT), ROLE_ORGANISER, OF_THE_CLUB, .run = task_delay_event},
    {REQUEST(REMOVE_RIDER), ROLE_ORGANISER, OF_THE_CLUB, .run = task_remove_rider},
    {REQUEST(CANCEL_EVENT), ROLE_ORGANISER, OF_THE_CLUB, .run = task_cancel_event},
    {REQUEST(END_EVENT), ROLE_ORGANISER, OF_THE_CLUB, .run = task_end_event, .wait = wait_for_end,
     .report = report_results},
    {REQUEST(ADD_RULING), ROLE_ORGANISER, OF_THE_CLUB, .run = task_add_ruling,
     .report = report_results},
    {REQUEST(UNDO_RULING), ROLE_ORGANISER, OF_THE_CLUB, .run = task_undo_ruling,
     .report = report_results},
    {REQUEST(CREATE_SERIES), ROLE_ORGANISER, OF_THE_CLUB, .run = task_create_series},
    {REQUEST(SET_START), ROLE_ORGANISER, OF_THE_CLUB, .run = task_set_start},
    {REQUEST(SET_FINAL), ROLE_ORGANISER, OF_THE_CLUB, .run = task_set_final,
     .report = report_results},
    {REQUEST(GET_TRACE), ROLE_ORGANISER, OF_THE_CLUB, .report = report_trace},
    {REQUEST(LIST_ROUNDS), ROLE_ORGANISER, OF_THE_CLUB, .report = report_rounds},
    {REQUEST(EDIT_EVENT), ROLE_ORGANISER, OF_THE_CLUB, .run = task_edit_event},
    {REQUEST(COPY_EVENT), ROLE_ORGANISER, OF_THE_CLUB, .run = task_copy_event},
    {REQUEST(READMIT_RIDER), ROLE_ORGANISER, OF_THE_CLUB, .run = task_readmit_rider},
    {REQUEST(EDIT_SERIES), ROLE_ORGANISER, OF_THE_CLUB, .run = task_edit_series},
    {REQUEST(DELETE_SERIES), ROLE_ORGANISER, OF_THE_CLUB, .run = task_delete_series},
    {REQUEST(SET_WEIGHT), ROLE_ORGANISER, OF_THE_CLUB, .run = task_set_weight},
    {REQUEST(SET_MARSHALS), ROLE_ORGANISER, OF_THE_CLUB, .run = task_set_marshals},
    {REQUEST(CREATE_TEAM), ROLE_ORGANISER, OF_THE_CLUB, .run = task_create_team},
    {REQUEST(DELETE_TEAM), ROLE_ORGANISER, OF_THE_CLUB, .run = task_delete_team},
    {REQUEST(RENAME_COURSE), ROLE_ORGANISER, OF_THE_CLUB, .wait = wait_for_gun,
     .finish = finish_rename_course},
    {REQUEST(SET_SCENERY), ROLE_ORGANISER, OF_THE_CLUB, .wait = wait_for_gun,
     .finish = finish_set_scenery},
    {REQUEST(SET_RETIRED), ROLE_ORGANISER, OF_THE_CLUB, .run = task_set_retired},
    {REQUEST(SHARE_WORKOUT), ROLE_ORGANISER, OF_THE_CLUB, .run = task_share_workout},
    {REQUEST(UNSHARE_WORKOUT), ROLE_ORGANISER, OF_THE_CLUB, .run = task_unshare_workout},
    {REQUEST(EDIT_USER), ROLE_ORGANISER, OF_THE_CLUB, .run = task_edit_user},
    {REQUEST(LIST_INVITES), ROLE_ORGANISER, OF_THE_CLUB, .report = report_invites},
    {REQUEST(REVOKE_INVITE), ROLE_ORGANISER, OF_THE_CLUB, .run = task_revoke_invite},
    {REQUEST(LIST_ACTS), ROLE_ORGANISER, OF_THE_CLUB, .report = report_acts},

    {REQUEST(ADD_USER), ROLE_ADMIN, OF_THE_CLUB, .run = task_add_user, .hashes = true,
     .finish = finish_add_user},
    {REQUEST(LIST_USER_LOGINS), ROLE_ADMIN, OF_THE_CLUB, .report = report_user_logins},
    {REQUEST(SET_ROLE), ROLE_ADMIN, OF_THE_CLUB, .run = task_set_role},
    {REQUEST(SET_BAN), ROLE_ADMIN, OF_THE_CLUB, .run = task_set_ban},
    {REQUEST(RESET_PASSWORD), ROLE_ADMIN, OF_THE_CLUB, .run = task_reset_password},
    {REQUEST(IMPORT_USERS), ROLE_ADMIN, OF_THE_CLUB, .kept_max_bytes = MESSAGE_MAX_BYTES,
     .wait = wait_for_gun, .finish = finish_import_users},
    {REQUEST(EXPORT_USER), ROLE_ADMIN, OF_THE_CLUB, .report = report_export_user},
    {REQUEST(DELETE_USER), ROLE_ADMIN, OF_THE_CLUB, .run = task_delete_user,
     .wait = wait_for_erasure},
    {REQUEST(PREVIEW_USERS), ROLE_ADMIN, OF_THE_CLUB, .kept_max_bytes = MESSAGE_MAX_BYTES,
     .wait = wait_for_gun, .finish = finish_preview_users},
    {REQUEST(SET_CLUB), ROLE_ADMIN, OF_THE_CLUB, .run = task_set_club},
    {REQUEST(CHECK_CLUB), ROLE_ADMIN, OF_THE_CLUB, .run = task_check_club},
    {REQUEST(LIST_BACKUPS), ROLE_ADMIN, OF_THE_CLUB, .report = report_backups},
    {REQUEST(MAKE_BACKUP), ROLE_ADMIN, OF_THE_CLUB, .run = task_make_backup,
     .wait = wait_for_backup, .finish = finish_make_backup},
    {REQUEST(GET_BACKUP), ROLE_ADMIN, OF_THE_CLUB, .run = task_get_backup},
    {REQUEST(LIST_NODES), ROLE_ADMIN, OF_THE_CLUB, .run = task_list_nodes},
    {REQUEST(DRAIN_NODE), ROLE_ADMIN, OF_THE_CLUB, .run = task_drain_node},
};

const Task *task_find(Wire__Request__BodyCase request)
{
    for (size_t i = 0; i < COUNT_OF(tasks); i++)
        if (tasks[i].request == request)
            return &tasks[i];
    return NULL;
}

static size_t request_max_bytes(const Task *task)
{
    if (!task ||
        !(task->wait || task->hashes || task->report || task->visitors == VISITORS_METERED))
        return MESSAGE_MAX_BYTES;
    return task->kept_max_bytes ? task->kept_max_bytes : REQUEST_MAX_BYTES;
}

bool task_check_size(const Buffer *request, size_t sender_max_bytes, Error *err)
{
    enum { LARGE_REQUEST_FIELDS_MAX = 16 }; /* it needs two: its id and its body */
    if (request->size <= REQUEST_MAX_BYTES)
        return true;
    size_t limit_bytes = sender_max_bytes;
    Reader fields = reader_over(request->data, request->size);
    PackedField field;
    for (int count = 1; request->size <= limit_bytes && packed_next_field(&fields, &field); count++)
        limit_bytes = count > LARGE_REQUEST_FIELDS_MAX
                          ? REQUEST_MAX_BYTES
                          : request_max_bytes(task_find((Wire__Request__BodyCase)field.number));
    return request->size <= limit_bytes ||
           error_set(err, ERR_RANGE, "that request is larger than its limit of %zu bytes",
                     limit_bytes);
}
