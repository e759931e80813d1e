/* `paceline-server serve --private` as a child process, from beside our own program or from PATH.
 * It exits when its standard input closes. */
#include "client/platform/pipe.h"

#include "client/platform/native/waiting.h"
#include "common/base/file.h"
#include "common/base/memory.h"
#include "common/base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define PROGRAM "paceline-server"
#define ADDRESS_LINE "listening on "
#define TOKEN_LINE "token "

enum { START_TIMEOUT_MS = 20000, STOP_TIMEOUT_MS = 5000, OUTPUT_LINE_SIZE = 1024 };

struct PrivateServer {
    pid_t process;
    int input, output;
    int64_t deadline_ms; /* of starting, or of stopping */
    char line[OUTPUT_LINE_SIZE];
    size_t line_size;
    PrivateLogin login;
};

static void find_program(char path[PATH_SIZE])
{
    char own[PATH_SIZE] = {0};
    char *slash = readlink("/proc/self/exe", own, sizeof own - 1) > 0 ? strrchr(own, '/') : NULL;
    if (slash)
        *slash = '\0';
    if (!slash || !path_join(path, own, PROGRAM, NULL) || access(path, X_OK) != 0)
        text_copy(path, PATH_SIZE, PROGRAM);
}

/* Returns 0 or an errno. */
static int spawn(pid_t *process, double time_scale, int input, int output)
{
    char path[PATH_SIZE], scale[32];
    find_program(path);
    text_format(scale, sizeof scale, "%.17g", time_scale);
    char *arguments[] = {path, "serve", "--private", "--time-scale", scale, NULL};

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    /* In a group of its own, it does not get the terminal's Ctrl-C before we have wound up. */
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    int failure = posix_spawnp(process, path, &actions, &attributes, arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

PrivateServer *private_server_start(double time_scale, Error *err)
{
    int input[2] = {-1, -1}, output[2] = {-1, -1};
    pid_t process = 0;
    int failure = pipe2(input, O_CLOEXEC) == 0 && pipe2(output, O_CLOEXEC) == 0
                      ? spawn(&process, time_scale, input[0], output[1])
                      : errno;
    close(input[0]);
    close(output[1]);
    if (failure) {
        close(input[1]);
        close(output[0]);
        if (failure == ENOENT)
            error_set(err, ERR_NOT_FOUND,
                      "riding alone needs " PROGRAM ", which is neither beside this program nor "
                      "on PATH");
        else
            error_set(err, ERR_IO, "cannot start " PROGRAM ": %s", strerror(failure));
        return NULL;
    }
    fcntl(output[0], F_SETFL, O_NONBLOCK);
    PrivateServer *server = memory_zeroed(1, sizeof *server);
    server->process = process;
    server->input = input[1];
    server->output = output[0];
    server->deadline_ms = loop_now_ms() + START_TIMEOUT_MS;
    loop_watch(server->output);
    return server;
}

static void await_exit(void *context, int64_t now_ms)
{
    PrivateServer *server = context;
    if (now_ms > server->deadline_ms)
        kill(server->process, SIGKILL);
    if (waitpid(server->process, NULL, WNOHANG) == 0)
        return;
    loop_remove(server);
    close(server->output);
    free(server);
}

void private_server_stop(PrivateServer *server)
{
    if (!server)
        return;
    close(server->input);
    server->deadline_ms = loop_now_ms() + STOP_TIMEOUT_MS;
    loop_add(await_exit, server);
}

static bool take_line(PrivateServer *server, Error *err)
{
    server->line[server->line_size] = '\0';
    server->line_size = 0;
    if (text_starts_with(server->line, ADDRESS_LINE))
        return address_parse(server->line + strlen(ADDRESS_LINE), &server->login.address, err);
    if (text_starts_with(server->line, TOKEN_LINE))
        text_copy(server->login.token, LOGIN_TOKEN_SIZE, server->line + strlen(TOKEN_LINE));
    return true;
}

const PrivateLogin *private_server_login(const PrivateServer *server)
{
    return server->login.address.port && server->login.token[0] ? &server->login : NULL;
}

bool private_server_poll(PrivateServer *server, int64_t now_ms, Error *err)
{
    char byte;
    ssize_t count;
    while ((count = read(server->output, &byte, 1)) == 1) {
        if (byte != '\n' && server->line_size < sizeof server->line - 1)
            server->line[server->line_size++] = byte;
        else if (byte == '\n' && !take_line(server, err))
            return false;
    }
    if (count == 0)
        return error_set(err, ERR_IO, "the private server stopped unexpectedly");
    if (!private_server_login(server) && now_ms > server->deadline_ms)
        return error_set(err, ERR_IO, "the private server did not start within %d seconds",
                         START_TIMEOUT_MS / 1000);
    return true;
}
