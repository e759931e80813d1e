/* Settings as people save them, tokens, and the files of rides. */
#include "client/store/journal.h"
#include "client/store/rides.h"
#include "client/store/settings.h"
#include "client/store/tokens.h"
#include "common/base/memory.h"
#include "common/base/text.h"
#include "tests/support/unit.h"

#include <ftw.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define FIRST_PROFILE ((Profile){1})

static int make_home(void **state)
{
    char *home = memory_copy_text("/tmp/paceline-store-XXXXXX");
    *state = home;
    return mkdtemp(home) ? setenv("XDG_CONFIG_HOME", home, 1) | setenv("XDG_DATA_HOME", home, 1)
                         : -1;
}

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *walk)
{
    return remove(path);
}

static int remove_home(void **state)
{
    int failed = nftw(*state, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    free(*state);
    return failed;
}

static void write_config(const char *name, const void *data, size_t size)
{
    char path[PATH_SIZE];
    storage_close(profile_lock_config(FIRST_PROFILE, NULL));
    assert_true(profile_config_path(FIRST_PROFILE, path, name, NULL));
    assert_true(file_replace(path, data, size, 0644, NULL));
}

static void write_settings(const char *text)
{
    write_config("settings.ini", text, strlen(text));
}

static void assert_settings_file(const char *expected)
{
    char path[PATH_SIZE];
    Buffer bytes = {0};
    assert_true(profile_config_path(FIRST_PROFILE, path, "settings.ini", NULL));
    assert_true(file_read(path, PATH_SIZE, &bytes, NULL));
    assert_string_equal((char *)bytes.data, expected);
    buffer_free(&bytes);
}

static void assert_loads_zoe(void)
{
    Settings settings;
    Error err = {0};
    if (!settings_load(FIRST_PROFILE, &settings, &err))
        fail_msg("%s", err.message);
    assert_near(settings.body.mass_kg, 61.5, 0);
    assert_near(settings.body.ftp_w, BODY_DEFAULT.ftp_w, 0);
    assert_string_equal(settings.user, "Zoë");
}

static void settings_read_the_same_however_they_were_saved(void **state)
{
    static const char *const files[] = {
        "[rider]\nmass_kg = 61.5\n[club]\nuser = Zoë\n",
        "\xEF\xBB\xBF[rider]\r\nmass_kg=61.5\r\n\r\n[club]\r\nuser=Zoë",
        "[rider]\rmass_kg = 61.5\r[club]\ruser = Zoë\r",
        "# mine\n[ Rider ]\n\tMASS_KG : 61,5 kg ; in winter\n[CLUB]\n  User = \"Zoë\" # me\n",
        "[rider]\nmass_kg = 61.5\nftp_w =\n[club]\nuser = Zoë\n",
        "[rider]\nmass_kg = '61.5'\n[club]\nuser = Zo\xEB\n",
        "[rider]\nmass_kg = 61.5\xC2\xA0kg\n[club]\nuser = Zoë\xC2\xA0\n",
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        write_settings(files[i]);
        assert_loads_zoe();
    }
    static const uint16_t wide[] = u"\uFEFF[rider]\r\nmass_kg = 61.5\r\n[club]\r\nuser = Zoë\r\n";
    write_config("settings.ini", wide, sizeof wide - sizeof *wide);
    assert_loads_zoe();
}

static void a_broken_file_names_its_line_and_is_never_replaced(void **state)
{
    static const char *const cases[][2] = {
        {"[rider]\nmass_kg = 165 lb\n", "line 2: mass_kg must be a number from 20 to 250"},
        {"[rider]\n\nheight_cm = 1.78\n", "line 3: height_cm"},
        {"[training]\nlaps = 1,000\n", "line 2: laps"},
        {"[training]\nbots = 2.5\n", "whole number"},
        {"[rider]\nmass_kg 70\n", "line 2: expected"},
        {"version = 2\n", "newer Paceline"},
        {"[sensors]\nsource=a\nsource=b\nsource=c\nsource=d\nsource=e\n", "line 6"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_settings(cases[i][0]);
        Settings before, after;
        Error err;
        assert_false(settings_load(FIRST_PROFILE, &before, &err));
        assert_mentions(err.message, cases[i][1]);
        assert_near(before.body.mass_kg, BODY_DEFAULT.mass_kg, 0);
        after = before;
        after.level = LEVEL_MAX;
        assert_false(settings_save(FIRST_PROFILE, &before, &after, &err));
        assert_settings_file(cases[i][0]);
    }
}

static void saving_keeps_comments_and_other_clients_changes(void **state)
{
    Settings before, after;
    assert_true(settings_load(FIRST_PROFILE, &before, NULL));
    write_settings("; mine\n[rider]\nmass_kg = 80 ; after the holidays\nftp_w = 210\n");
    after = before;
    after.body.ftp_w = 225;
    after.bots = 7;
    assert_true(settings_save(FIRST_PROFILE, &before, &after, NULL));
    assert_settings_file("version = 1\n; mine\n[rider]\nmass_kg = 80 ; after the holidays\n"
                         "ftp_w = 225\n\n[training]\nbots = 7\n");
}

static void any_text_comes_back_as_it_was_saved(void **state)
{
    static const char *const texts[] = {"a ; b",    "#1",      "\"Z\"",       "'",
                                        " padded ", "x=y [z]", "1\xC2\xA0km", "\"a\" ; \"b"};
    Settings before, after, loaded;
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        assert_true(settings_load(FIRST_PROFILE, &before, NULL));
        after = before;
        text_copy(after.user, sizeof after.user, texts[i]);
        memset(after.course, 'c', sizeof after.course - 1);
        after.source_count = 2;
        text_copy(after.sources[0], SETTINGS_TEXT_SIZE, "keyboard");
        text_copy(after.sources[1], SETTINGS_TEXT_SIZE, texts[i]);
        assert_true(settings_save(FIRST_PROFILE, &before, &after, NULL));
        assert_true(settings_load(FIRST_PROFILE, &loaded, NULL));
        assert_string_equal(loaded.user, texts[i]);
        assert_string_equal(loaded.course, after.course);
        assert_int_equal(loaded.source_count, 2);
        assert_string_equal(loaded.sources[1], texts[i]);
    }
}

static void a_token_belongs_to_one_server_and_one_rider(void **state)
{
    const char *club = "wss://club:7460/?pin=aa";
    StoredLogin login;
    write_config("tokens.json", "{\"logins\": [", 12);
    assert_false(tokens_find(FIRST_PROFILE, club, NULL, &login));
    assert_true(tokens_keep(FIRST_PROFILE, club, "Ana", "first", NULL));
    assert_true(tokens_keep(FIRST_PROFILE, club, "Ana", "second", NULL));
    assert_true(tokens_keep(FIRST_PROFILE, club, "Ben", "third", NULL));

    assert_true(tokens_find(FIRST_PROFILE, club, "ana", &login));
    assert_string_equal(login.token, "second");
    assert_true(tokens_find(FIRST_PROFILE, club, NULL, &login));
    assert_string_equal(login.user, "Ben");
    assert_false(tokens_find(FIRST_PROFILE, "wss://club:7460/?pin=bb", "Ana", &login));
    assert_false(tokens_find(FIRST_PROFILE, "ws://club:7460/", "Ana", &login));
    assert_true(tokens_drop(FIRST_PROFILE, club, "Ana", NULL));
    assert_false(tokens_find(FIRST_PROFILE, club, "Ana", &login));
    assert_true(tokens_find(FIRST_PROFILE, club, "Ben", &login));
}

static void a_journal_cut_off_in_a_record_goes_on_from_the_one_before(void **state)
{
    FitRecord records[] = {{.time_s = 0}, {.time_s = 1, .power_w = FIT_ABSENT}, {.time_s = 2}};
    JournalContents whole = {.start_unix_s = 99,
                             .ftp_w = 200,
                             .records = records,
                             .record_count = 3},
                    found;
    Journal *journal = journal_open(FIRST_PROFILE, "race", &found, NULL);
    assert_int_equal(found.record_count, 0);
    journal_extend(journal, &whole, 3);
    journal_close(journal, true);

    char pattern[PATH_SIZE];
    glob_t files;
    struct stat info;
    text_format(pattern, sizeof pattern, "%s/paceline/*/*.journal", (char *)*state);
    assert_int_equal(glob(pattern, 0, NULL, &files), 0);
    assert_int_equal(stat(files.gl_pathv[0], &info), 0);
    assert_int_equal(truncate(files.gl_pathv[0], info.st_size - 5), 0);

    for (int expected = 2; expected <= 3; expected++) {
        journal = journal_open(FIRST_PROFILE, "race", &found, NULL);
        assert_int_equal(found.record_count, expected);
        assert_int_equal(found.start_unix_s, 99);
        assert_int_equal(found.records[1].power_w, FIT_ABSENT);
        free(found.records);
        journal_extend(journal, &whole, 3);
        journal_close(journal, expected == 2);
    }
    assert_false(file_exists(files.gl_pathv[0]));
    globfree(&files);
}

static void a_stored_ride_has_a_safe_name_and_replaces_no_other(void **state)
{
    FitRecord records[] = {{.time_s = 0}, {.time_s = 1}};
    JournalContents ride = {1800000000, "../Club Night!", 200, .records = records,
                            .record_count = 2};
    RideSummary saved[2];
    assert_true(rides_save(FIRST_PROFILE, &ride, NULL, &saved[0], NULL) &&
                rides_save(FIRST_PROFILE, &ride, NULL, &saved[1], NULL));
    const char *first = saved[0].fit_path, *second = saved[1].fit_path;
    assert_mentions(first, "/paceline/rides/2027-01-1");
    assert_mentions(first, "-club-night.fit");
    assert_mentions(second, "-club-night-2.fit");
}

#define AT_HOME(test) cmocka_unit_test_setup_teardown(test, make_home, remove_home)

static void a_tested_ftp_is_kept_only_from_a_trainer_and_for_its_own_rider(void **state)
{
    const Profile second = {2};
    RideSummary ride = {0};
    Settings settings;
    double old_ftp_w = 0;
    assert_int_equal(settings_keep_tested_ftp(second, &ride, 300, &old_ftp_w, NULL),
                     FTP_NOT_MEASURED);
    ride.from_trainer = true;
    assert_int_equal(settings_keep_tested_ftp(second, &ride, 0, &old_ftp_w, NULL), FTP_NOT_TESTED);
    assert_int_equal(settings_keep_tested_ftp(second, &ride, 263, &old_ftp_w, NULL), FTP_KEPT);
    assert_near(old_ftp_w, BODY_DEFAULT.ftp_w, 0);
    assert_true(settings_load(second, &settings, NULL));
    assert_near(settings.body.ftp_w, 263, 0);
    assert_true(settings_load(FIRST_PROFILE, &settings, NULL));
    assert_near(settings.body.ftp_w, BODY_DEFAULT.ftp_w, 0);
}

static void a_program_starts_as_the_rider_chosen_last_unless_told_otherwise(void **state)
{
    assert_int_equal(profile_at_start().number, 1);
    assert_true(profile_choose((Profile){2}, NULL));
    assert_int_equal(profile_at_start().number, 2);
    setenv("PACELINE_PROFILE", "3", 1);
    Profile told = profile_at_start();
    unsetenv("PACELINE_PROFILE");
    assert_int_equal(told.number, 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        AT_HOME(settings_read_the_same_however_they_were_saved),
        AT_HOME(a_broken_file_names_its_line_and_is_never_replaced),
        AT_HOME(saving_keeps_comments_and_other_clients_changes),
        AT_HOME(any_text_comes_back_as_it_was_saved),
        AT_HOME(a_token_belongs_to_one_server_and_one_rider),
        AT_HOME(a_journal_cut_off_in_a_record_goes_on_from_the_one_before),
        AT_HOME(a_stored_ride_has_a_safe_name_and_replaces_no_other),
        AT_HOME(a_tested_ftp_is_kept_only_from_a_trainer_and_for_its_own_rider),
        AT_HOME(a_program_starts_as_the_rider_chosen_last_unless_told_otherwise),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
