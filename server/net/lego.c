#include "server/net/lego.h"

#include "common/base/clock.h"
#include "common/base/file.h"
#include "common/base/text.h"
#include "server/net/certificate.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PATIENCE_MS = 5 * 60 * 1000, OUTPUT_SIZE = 8192, NICENESS = 10 };

static bool find_program(char out[PATH_SIZE], Error *err)
{
    const char *folders = getenv("PATH");
    for (const char *at = folders ? folders : "/usr/local/bin:/usr/bin"; *at; at += *at == ':') {
        int length = (int)strcspn(at, ":");
        if (*at == '/' && access(text_format(out, PATH_SIZE, "%.*s/lego", length, at), X_OK) == 0)
            return true;
        at += length;
    }
    return error_set(err, ERR_UNSUPPORTED,
                     "--domain needs the program lego, which is not on the PATH; on Debian, run "
                     "`sudo apt-get install lego`");
}

bool lego_check_installed(Error *err)
{
    char path[PATH_SIZE];
    return find_program(path, err);
}

static bool write_request(const LegoOrder *order, const char *path, Error *err)
{
    char name[HOST_SIZE + 4], *text = NULL;
    X509_REQ *request = X509_REQ_new();
    BIO *pem = BIO_new(BIO_s_mem());
    STACK_OF(X509_EXTENSION) *extensions = sk_X509_EXTENSION_new_null();
    X509_EXTENSION *names = X509V3_EXT_nconf_nid(
        NULL, NULL, NID_subject_alt_name, text_format(name, sizeof name, "DNS:%s", order->domain));
    bool ok =
        request && pem && names && sk_X509_EXTENSION_push(extensions, names) &&
        (strlen(order->domain) > ub_common_name ||
         X509_NAME_add_entry_by_txt(X509_REQ_get_subject_name(request), "CN", MBSTRING_ASC,
                                    (const uint8_t *)order->domain, -1, -1, 0)) &&
        X509_REQ_add_extensions(request, extensions) && X509_REQ_set_pubkey(request, order->key) &&
        X509_REQ_sign(request, order->key, EVP_sha256()) && PEM_write_bio_X509_REQ(pem, request);
    long size = ok ? BIO_get_mem_data(pem, &text) : 0;
    ok = size > 0 ? file_replace(path, text, size, 0600, err)
                  : error_set(err, ERR_IO, "OpenSSL could not make a signing request");
    X509_EXTENSION_free(names);
    sk_X509_EXTENSION_free(extensions);
    BIO_free(pem);
    X509_REQ_free(request);
    return ok;
}

/* Not fork, which would stop the races while it copies the page tables. Returns an errno. */
static int spawn(pid_t *child, const char *const arguments[], int output)
{
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, output, STDERR_FILENO);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
    sigset_t all;
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETPGROUP);
    int cause =
        posix_spawn(child, arguments[0], &files, &attributes, (char *const *)arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    if (!cause)
        setpriority(PRIO_PGRP, *child, NICENESS);
    return cause;
}

/* Keeps the end of it. False if lego has to be stopped. */
static bool read_output(int pipe, int cancel, char output[OUTPUT_SIZE], Error *err)
{
    int64_t deadline_ms = clock_monotonic_ms() + PATIENCE_MS;
    for (size_t size = 0;;) {
        struct pollfd waits[] = {{pipe, POLLIN}, {cancel, POLLIN}};
        int64_t left_ms = deadline_ms - clock_monotonic_ms();
        if (left_ms <= 0)
            return error_set(err, ERR_BUSY, "lego did not finish within five minutes");
        if (poll(waits, 2, (int)left_ms) <= 0)
            continue;
        if (waits[1].revents)
            return error_set(err, ERR_BUSY, "the server is stopping");
        if (size > OUTPUT_SIZE * 3 / 4) {
            memmove(output, output + size - OUTPUT_SIZE / 2, OUTPUT_SIZE / 2 + 1);
            size = OUTPUT_SIZE / 2;
        }
        ssize_t got = read(pipe, output + size, OUTPUT_SIZE - 1 - size);
        if (got <= 0)
            return true;
        size += got;
        output[size] = '\0';
    }
}

/* lego's last line has the cause, after any date and time. */
static const char *last_words(char *output)
{
    size_t size = strlen(output);
    while (size > 0 && isspace((unsigned char)output[size - 1]))
        output[--size] = '\0';
    const char *line = strrchr(output, '\n');
    line = line ? line : output;
    return size ? line + strspn(line, "\n\t 0123456789/:") : "nothing";
}

/* An account that the CA has dropped, or whose files a kill cut short, would fail for ever. */
static bool blames_the_account(const char *output)
{
    return strstr(output, "accountDoesNotExist") || strstr(output, "Account is not valid") ||
           strstr(output, "file for account") || strstr(output, "Could not load account") ||
           strstr(output, "private key from file") || strstr(output, "loadPrivateKey");
}

/* lego leaves the mode of its account's key to the umask. */
static void keep_private(const char *path, void *context)
{
    struct stat status;
    if (lstat(path, &status) != 0 || S_ISLNK(status.st_mode))
        return;
    chmod(path, status.st_mode & S_IRWXU);
    folder_visit(path, "*", keep_private, context);
}

static bool run(const char *const arguments[], int cancel, char output[OUTPUT_SIZE], Error *err)
{
    int ends[2], status = 0;
    if (pipe2(ends, O_CLOEXEC) != 0)
        return file_error(err, "run", arguments[0]);
    pid_t child;
    int cause = spawn(&child, arguments, ends[1]);
    close(ends[1]);
    bool has_ended = !cause && read_output(ends[0], cancel, output, err);
    close(ends[0]);
    if (cause) {
        errno = cause;
        return file_error(err, "run", arguments[0]);
    }
    if (!has_ended)
        kill(-child, SIGKILL);
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    if (has_ended && WIFSIGNALED(status))
        return error_set(err, ERR_IO, "lego was ended by signal %d", WTERMSIG(status));
    return has_ended && (WEXITSTATUS(status) == 0 ||
                         error_set(err, ERR_IO, "lego says: %s", last_words(output)));
}

bool lego_obtain(const LegoOrder *order, Buffer *chain, Error *err)
{
    char program[PATH_SIZE], request[PATH_SIZE], path[PATH_SIZE], output[OUTPUT_SIZE] = "";
    if (!find_program(program, err) || !path_join(request, order->folder, "request.pem", err) ||
        !write_request(order, request, err))
        return false;
    folder_remove(text_format(path, sizeof path, "%s/certificates", order->folder));
    /* Always `run`: when to renew is decided here, and `renew` would sleep for minutes first. */
    /* clang-format off */
    const char *const arguments[] = {
        program, "--accept-tos",
        "--server", order->directory_url,
        "--email", order->email,
        "--path", order->folder,
        "--csr", request,
        order->over_tls ? "--tls" : "--http",
        order->over_tls ? "--tls.port" : "--http.port", order->listen,
        "run", NULL};
    /* clang-format on */
    bool ok = run(arguments, order->cancel, output, err);
    keep_private(order->folder, NULL);
    if (ok)
        return file_read(
            text_format(path, sizeof path, "%s/certificates/%s.crt", order->folder, order->domain),
            PEM_MAX_BYTES, chain, err);
    if (blames_the_account(output))
        folder_remove(text_format(path, sizeof path, "%s/accounts", order->folder));
    return false;
}
