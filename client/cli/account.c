/* The server is reached before a password is asked for, so that nobody types one for nothing. */
#include "client/cli/account.h"

#include "client/platform/loop.h"
#include "client/ride/login.h"
#include "client/store/settings.h"
#include "client/store/tokens.h"
#include "common/base/log.h"

#include <string.h>

int account_choose_server(Profile profile, const Usage *usage, const char *given,
                          ServerAddress *address)
{
    Error err;
    if (given && !address_parse(given, address, &err))
        return options_mistake(usage, "--server: %s", err.message);
    if (given)
        return EXIT_DONE;
    Settings settings;
    if (!settings_load(profile, &settings, &err))
        return log_failure(&err);
    if (!settings.server[0])
        return options_mistake(usage, "--server is needed the first time");
    if (address_parse(settings.server, address, &err))
        return EXIT_DONE;
    error_prefix(&err, "the server in settings.ini");
    return log_failure(&err);
}

Link *account_connect(const Usage *usage, const AccountOptions *options, int *exit_code)
{
    ServerAddress address;
    *exit_code = account_choose_server(options->profile, usage, options->server, &address);
    if (*exit_code != EXIT_DONE)
        return NULL;
    Link *link = link_connect(&address);
    LinkStatus status;
    while ((status = link_status(link)).state == LINK_CONNECTING)
        loop_wait(0);
    if (status.state != LINK_FAILED)
        return link;
    *exit_code = log_failure(&status.error);
    link_destroy(link);
    return NULL;
}

bool account_wait(LinkRequest *request, Error *err)
{
    while (link_request_poll(request, err) == REQUEST_PENDING)
        loop_wait(0);
    return link_request_poll(request, NULL) == REQUEST_DONE;
}

static void read_password(void *context)
{
    PasswordPrompt *prompt = context;
    prompt->is_read = prompt->user
                          ? password_read(prompt->text, prompt->user, prompt->confirms, prompt->err)
                          : password_read_new(prompt->text, prompt->err);
}

bool account_ask_password(PasswordPrompt *prompt)
{
    loop_meanwhile(read_password, prompt);
    return prompt->is_read;
}

bool account_finish_login(Profile profile, Link *link, LinkRequest *request, Error *err)
{
    bool done = account_wait(request, err);
    link_request_destroy(request);
    Error unsaved;
    if (done && !login_remember(profile, link, &unsaved))
        log_warning("this login may not be remembered: %s", unsaved.message);
    return done;
}

bool account_log_in(Profile profile, Link *link, const char *user, Error *err)
{
    PasswordPrompt password = {user, .err = err};
    if (!account_ask_password(&password))
        return false;
    LinkRequest *request = link_log_in(link, user, password.text);
    explicit_bzero(&password, sizeof password);
    return account_finish_login(profile, link, request, err);
}

static int authenticate(Profile profile, const Usage *usage, Link *link, const char *user)
{
    LinkStatus status = link_status(link);
    char url[ADDRESS_TEXT_SIZE];
    StoredLogin stored;
    Error err;
    if (tokens_find(profile, address_format_url(url, &status.address), user, &stored)) {
        if (account_finish_login(profile, link, link_resume(link, stored.token), &err))
            return EXIT_DONE;
        if (err.code != ERR_DENIED)
            return log_failure(&err);
        user = stored.user;
    }
    if (!user)
        return options_mistake(usage, "--user is needed, as nobody is logged in to this server");
    return account_log_in(profile, link, user, &err) ? EXIT_DONE : log_failure(&err);
}

Link *account_open(const Usage *usage, const AccountOptions *options, int *exit_code)
{
    Link *link = account_connect(usage, options, exit_code);
    if (link)
        *exit_code = authenticate(options->profile, usage, link, options->user);
    if (*exit_code == EXIT_DONE)
        return link;
    link_destroy(link);
    return NULL;
}
