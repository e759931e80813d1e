/* The behaviour-tree engine, with actions that do as the test says and note what happened. */
#include "server/bots/tree.h"
#include "tests/support/unit.h"

/* In `diary`, "A" starts action a, "a" continues it and "-" halts it; "=" halts b. */
struct BtAgent {
    BtStatus a, b;
    bool allowed;
    char diary[16];
};

typedef struct {
    BtTree tree;
    BtMemory memory;
    BtAgent agent;
    Random random;
} TreeRunner;

static void note(BtAgent *agent, char letter)
{
    agent->diary[strlen(agent->diary)] = letter;
}

static BtStatus a(BtAgent *agent, bool starting)
{
    note(agent, starting ? 'A' : 'a');
    return agent->a;
}

static BtStatus b(BtAgent *agent, bool starting)
{
    note(agent, starting ? 'B' : 'b');
    return agent->b;
}

static void halt_a(BtAgent *agent)
{
    note(agent, '-');
}

static void halt_b(BtAgent *agent)
{
    note(agent, '=');
}

static bool allowed(const BtAgent *agent)
{
    return agent->allowed;
}

#define DO_A BT_DO_OR_HALT(a, halt_a)
#define DO_B BT_DO_OR_HALT(b, halt_b)

static TreeRunner start(const BtNode *root)
{
    TreeRunner runner = {.agent = {BT_RUNNING, BT_RUNNING, true}, .random = random_stream(1, 1)};
    bt_compile(&runner.tree, root);
    return runner;
}

static BtStatus tick(TreeRunner *runner)
{
    memset(runner->agent.diary, 0, sizeof(runner->agent.diary));
    return bt_tick(&runner->tree, &runner->memory, &runner->agent, &runner->random);
}

#define assert_tick(runner, status, expected_diary, expected_path)                                 \
    do {                                                                                           \
        char path[BT_PATH_SIZE];                                                                   \
        assert_int_equal(tick(&(runner)), status);                                                 \
        assert_string_equal((runner).agent.diary, expected_diary);                                 \
        bt_active_path(&(runner).tree, &(runner).memory, path);                                    \
        assert_string_equal(path, expected_path);                                                  \
    } while (0)

static void a_sequence_resumes_where_it_was_and_asks_its_condition_once(void **state)
{
    const BtNode root = BT_SEQUENCE("s", BT_IF(allowed), DO_A, DO_B);
    TreeRunner runner = start(&root);
    assert_tick(runner, BT_RUNNING, "A", "s/a");
    runner.agent.allowed = false;
    runner.agent.a = BT_SUCCESS;
    assert_tick(runner, BT_RUNNING, "aB", "s/b");
    runner.agent.b = BT_SUCCESS;
    assert_tick(runner, BT_SUCCESS, "b", "");
    assert_tick(runner, BT_FAILURE, "", "");
}

static void a_selector_halts_what_a_higher_choice_displaces(void **state)
{
    const BtNode root = BT_SELECTOR(NULL, BT_WHILE(allowed, DO_A), BT_SEQUENCE("s", DO_B));
    TreeRunner runner = start(&root);
    runner.agent.allowed = false;
    assert_tick(runner, BT_RUNNING, "B", "s/b");
    runner.agent.allowed = true;
    assert_tick(runner, BT_RUNNING, "A=", "a");
    runner.agent.allowed = false;
    assert_tick(runner, BT_RUNNING, "-B", "s/b");
    runner.agent.b = BT_FAILURE;
    assert_tick(runner, BT_FAILURE, "b", "");
}

static void a_parallel_node_runs_all_until_all_succeed_or_one_fails(void **state)
{
    const BtNode root = BT_PARALLEL("p", DO_A, DO_B);
    TreeRunner runner = start(&root);
    assert_tick(runner, BT_RUNNING, "AB", "p/a+b");
    runner.agent.a = BT_FAILURE;
    assert_tick(runner, BT_FAILURE, "a=", "");
    runner.agent.a = BT_SUCCESS;
    assert_tick(runner, BT_RUNNING, "AB", "p/b");
    runner.agent.b = BT_SUCCESS;
    assert_tick(runner, BT_SUCCESS, "Ab", "");
}

static void a_parallel_node_goes_on_without_a_child_that_may_fail(void **state)
{
    const BtNode root = BT_PARALLEL("p", BT_MAYBE(DO_A), DO_B);
    TreeRunner runner = start(&root);
    runner.agent.a = BT_FAILURE;
    runner.agent.b = BT_RUNNING;
    assert_tick(runner, BT_RUNNING, "AB", "p/b");
    runner.agent.a = BT_RUNNING;
    assert_tick(runner, BT_RUNNING, "Ab", "p/a+b");
}

static void a_random_node_follows_its_weights_and_keeps_a_running_child(void **state)
{
    const BtNode root = BT_RANDOM(NULL, BT_WEIGHTS(3, 0, 1), DO_A, BT_IF(allowed), DO_B);
    TreeRunner runner = start(&root);
    int chose_a = 0;
    for (int i = 0; i < 2000; i++) {
        runner.agent.a = runner.agent.b = BT_RUNNING;
        assert_int_equal(tick(&runner), BT_RUNNING);
        bool is_a = runner.agent.diary[0] == 'A';
        chose_a += is_a;
        runner.agent.a = runner.agent.b = BT_SUCCESS;
        assert_tick(runner, BT_SUCCESS, is_a ? "a" : "b", "");
    }
    assert_near(chose_a, 1500, 80);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sequence_resumes_where_it_was_and_asks_its_condition_once),
        cmocka_unit_test(a_selector_halts_what_a_higher_choice_displaces),
        cmocka_unit_test(a_parallel_node_runs_all_until_all_succeed_or_one_fails),
        cmocka_unit_test(a_parallel_node_goes_on_without_a_child_that_may_fail),
        cmocka_unit_test(a_random_node_follows_its_weights_and_keeps_a_running_child),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
