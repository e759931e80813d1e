/* paceline register, login, password and logout */
#include "client/cli/account.h"
#include "client/cli/commands.h"
#include "client/store/tokens.h"
#include "common/base/log.h"
#include "common/base/output.h"

#include <stdio.h>
#include <string.h>

static void print_account(Link *link, bool json)
{
    LinkStatus status = link_status(link);
    char url[ADDRESS_TEXT_SIZE];
    address_format_url(url, &status.address);
    if (json)
        output_json(json_pack("{ss ss so so so}", "server", url, "name", status.name, "mass_kg",
                              output_rounded(status.body.mass_kg, 1), "height_cm",
                              output_rounded(status.body.height_cm, 1), "ftp_w",
                              output_rounded(status.body.ftp_w, 0)));
    else if (!body_is_whole(&status.given))
        printf("Logged in to %s as %s. To race, give `paceline login` your --mass, --height and "
               "--ftp.\n",
               status.address.host, status.name);
    else
        printf("Logged in to %s as %s (%g kg, %g cm, FTP %g W).\n", status.address.host,
               status.name, status.body.mass_kg, status.body.height_cm, status.body.ftp_w);
}

/* Says who is logged in, or what failed. Destroys the link, and returns the exit code. */
static int finish(Link *link, const Error *failure, bool json)
{
    if (!failure)
        print_account(link, json);
    link_destroy(link);
    return failure ? log_failure(failure) : EXIT_DONE;
}

static bool sign_up(Profile profile, Link *link, const char *user, const Body *body, Error *err)
{
    LinkStatus status = link_status(link);
    if (status.sign_up == SIGN_UP_CLOSED && !status.address.invite[0])
        return error_set(err, ERR_DENIED,
                         "registration is closed on this server; ask the organiser for an account");
    if (status.sign_up == SIGN_UP_BY_INVITE && !status.address.invite[0])
        return error_set(err, ERR_DENIED,
                         "this server registers by invite only; give the invite link as --server");
    PasswordPrompt password = {user, .confirms = true, err};
    if (!account_ask_password(&password))
        return false;
    LinkRequest *request = link_sign_up(link, user, password.text, body);
    explicit_bzero(&password, sizeof password);
    return account_finish_login(profile, link, request, err);
}

int command_register(int argc, char **argv)
{
    AccountOptions account = {profile_at_start()};
    Body body = password_is_scripted() ? BODY_DEFAULT : (Body){0};
    const Usage usage = {
        .command = "paceline register",
        .summary = "Makes an account and logs in. You race once you have given all three numbers.\n"
                   "With PACELINE_PASSWORD instead of a prompt, those left out are 75 kg, 178 cm "
                   "and 200 W.",
        .example = "paceline register --server 'LINK' --user Ana --mass 61 --height 168 --ftp 215",
        .options =
            (const Option[]){
                {"--server", "URL", "the invite link, or the server's address", .required = true,
                 .text = &account.server},
                {"--user", "NAME", "the name that other riders will see", .required = true,
                 .text = &account.user},
                BODY_CHANGE_OPTIONS(body, "your"),
                JSON_OPTION(account.json),
                {0},
            },
    };
    int exit_code;
    if (!options_parse(&usage, argc, argv, &exit_code))
        return exit_code;
    Link *link = account_connect(&usage, &account, &exit_code);
    if (!link)
        return exit_code;
    Error err;
    bool done = sign_up(account.profile, link, account.user, &body, &err);
    return finish(link, done ? NULL : &err, account.json);
}

static bool change_body(Link *link, const Body *body, Error *err)
{
    if (body->mass_kg == 0 && body->height_cm == 0 && body->ftp_w == 0)
        return true;
    LinkRequest *request = link_set_body(link, body);
    bool done = account_wait(request, err);
    link_request_destroy(request);
    return done;
}

int command_login(int argc, char **argv)
{
    AccountOptions account = {profile_at_start()};
    Body body = {0};
    const Usage usage = {
        .command = "paceline login",
        .summary = "Logs in and stays logged in. The password comes from a prompt or "
                   "PACELINE_PASSWORD.",
        .example = "paceline login --server wss://club.example:7460/ --user Ana",
        .options =
            (const Option[]){
                {"--server", "URL",
                 "the server's address or an invite link (default: the last one)",
                 .text = &account.server},
                {"--user", "NAME", "who you are there", .required = true, .text = &account.user},
                BODY_CHANGE_OPTIONS(body, "change the account's"),
                JSON_OPTION(account.json),
                {0},
            },
    };
    int exit_code;
    if (!options_parse(&usage, argc, argv, &exit_code))
        return exit_code;
    Link *link = account_connect(&usage, &account, &exit_code);
    if (!link)
        return exit_code;
    Error err;
    bool done =
        account_log_in(account.profile, link, account.user, &err) && change_body(link, &body, &err);
    return finish(link, done ? NULL : &err, account.json);
}

static bool change_password(Profile profile, Link *link, Error *err)
{
    LinkStatus status = link_status(link);
    PasswordPrompt old = {status.name, .err = err}, new = {.err = err};
    bool ok =
        account_ask_password(&old) && account_ask_password(&new) &&
        account_finish_login(profile, link, link_change_password(link, old.text, new.text), err);
    explicit_bzero(&old, sizeof old);
    explicit_bzero(&new, sizeof new);
    return ok;
}

int command_password(int argc, char **argv)
{
    AccountOptions account = {profile_at_start()};
    const Usage usage = {
        .command = "paceline password",
        .summary = "Changes your password, and logs your other computers out. The new one comes "
                   "from a prompt or PACELINE_NEW_PASSWORD.",
        .example = "paceline password",
        .options = (const Option[]){ACCOUNT_OPTIONS(account), {0}},
    };
    int exit_code;
    if (!options_parse(&usage, argc, argv, &exit_code))
        return exit_code;
    Link *link = account_open(&usage, &account, &exit_code);
    if (!link)
        return exit_code;
    Error err;
    bool done = change_password(account.profile, link, &err);
    return finish(link, done ? NULL : &err, account.json);
}

/* A token that the server no longer knows is as good as revoked. */
static bool revoke_token(const ServerAddress *address, const char *token, Error *err)
{
    Link *link = link_connect(address);
    LinkRequest *resume = link_resume(link, token), *log_out = NULL;
    bool revoked;
    if (account_wait(resume, err)) {
        log_out = link_log_out(link);
        revoked = account_wait(log_out, err);
    } else {
        revoked = err->code == ERR_DENIED && link_status(link).state != LINK_FAILED;
    }
    link_request_destroy(resume);
    link_request_destroy(log_out);
    link_destroy(link);
    return revoked;
}

int command_logout(int argc, char **argv)
{
    AccountOptions account = {profile_at_start()};
    const Usage usage = {
        .command = "paceline logout",
        .summary = "Forgets this machine's login, and has the server revoke it.",
        .example = "paceline logout",
        .options = (const Option[]){ACCOUNT_OPTIONS(account), {0}},
    };
    int exit_code;
    if (!options_parse(&usage, argc, argv, &exit_code))
        return exit_code;
    ServerAddress address;
    exit_code = account_choose_server(account.profile, &usage, account.server, &address);
    if (exit_code != EXIT_DONE)
        return exit_code;

    char url[ADDRESS_TEXT_SIZE];
    StoredLogin login;
    Error err;
    if (!tokens_find(account.profile, address_format_url(url, &address), account.user, &login)) {
        error_set(&err, ERR_NOT_FOUND, "%s logged in to %s on this machine",
                  account.user ? "that rider is not" : "nobody is", address.host);
        return log_failure(&err);
    }
    /* First, so that a borrowed laptop can be left safely even with the server down. */
    if (!tokens_drop(account.profile, url, login.user, &err))
        return log_failure(&err);
    if (!revoke_token(&address, login.token, &err)) {
        error_prefix(&err, "the login is gone from this machine, but was not revoked");
        return log_failure(&err);
    }
    if (account.json)
        output_json(json_pack("{ss ss}", "server", url, "name", login.user));
    else
        printf("Logged %s out of %s.\n", login.user, address.host);
    return EXIT_DONE;
}
