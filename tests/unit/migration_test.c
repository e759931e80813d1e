#include "common/base/file.h"
#include "common/base/text.h"
#include "server/store/store.h"
#include "tests/support/unit.h"

#include <stdlib.h>
#include <unistd.h>

#define FIRST "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT)"
#define SECOND "UPDATE settings SET value = upper(value)"

static char folder[PATH_SIZE], path[PATH_SIZE], backup[PATH_SIZE];

static int store_version_1(void **state)
{
    assert_non_null(mkdtemp(text_copy(folder, sizeof folder, "/tmp/paceline-test-XXXXXX")));
    path_join(path, folder, "club.db", NULL);
    path_join(backup, folder, "club.db.version-1", NULL);
    Store *store = store_open_with(path, (const char *[]){FIRST}, 1, NULL);
    assert_true(store_set_setting(store, "club", "wheelers", NULL));
    store_close(store);
    return 0;
}

static int remove_files(void **state)
{
    unlink(path);
    unlink(backup);
    return rmdir(folder);
}

static void assert_club(const char *file, int version, const char *expected)
{
    char value[32];
    Store *store = store_open_with(file, (const char *[]){FIRST, SECOND}, version, NULL);
    assert_non_null(store);
    assert_true(store_get_setting(store, "club", value, sizeof value, NULL));
    assert_string_equal(value, expected);
    store_close(store);
}

static void a_migration_keeps_the_old_database_beside_the_new(void **state)
{
    assert_club(path, 2, "WHEELERS");
    assert_club(backup, 1, "wheelers");
    Error err;
    assert_null(store_open_with(path, (const char *[]){FIRST}, 1, &err));
    assert_mentions(err.message, "newer");
}

static void a_failed_migration_leaves_what_the_older_program_opens(void **state)
{
    Error err;
    assert_null(store_open_with(path, (const char *[]){FIRST, SECOND, "DROP TABLE gone"}, 3, &err));
    assert_mentions(err.message, "gone");
    assert_club(path, 1, "wheelers");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_migration_keeps_the_old_database_beside_the_new,
                                        store_version_1, remove_files),
        cmocka_unit_test_setup_teardown(a_failed_migration_leaves_what_the_older_program_opens,
                                        store_version_1, remove_files),
    };
    return cmocka_run_group_tests_name("migrations", tests, NULL, NULL);
}
