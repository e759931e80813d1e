/* Joins the link, which knows no files, to the store, which knows no network. */
#include "client/ride/login.h"

#include "client/store/settings.h"
#include "client/store/tokens.h"
#include "common/base/text.h"

#include <string.h>

LinkRequest *login_resume(Link *link, const char *user)
{
    LinkStatus status = link_status(link);
    char url[ADDRESS_TEXT_SIZE];
    StoredLogin login;
    if (!tokens_find(address_format_url(url, &status.address), user, &login))
        return NULL;
    return link_resume(link, login.token);
}

bool login_remember(Link *link, Error *err)
{
    LinkStatus status = link_status(link);
    if (!status.logged_in || status.is_private)
        return true;
    Settings before;
    settings_load(&before, NULL); /* saving says what is wrong with it */
    Settings after = before;
    address_format_url(after.server, &status.address);
    text_copy(after.user, sizeof after.user, status.name);
    settings_remember_server(&after, after.server);
    return tokens_keep(after.server, status.name, status.token, err) &&
           settings_save(&before, &after, err);
}

bool login_forget(Link *link, Error *err)
{
    LinkStatus status = link_status(link);
    char url[ADDRESS_TEXT_SIZE];
    return !status.logged_in ||
           tokens_drop(address_format_url(url, &status.address), status.name, err);
}

Diagnosis *login_test_connection(const char *server, const char *user)
{
    ServerAddress address;
    char url[ADDRESS_TEXT_SIZE];
    StoredLogin login;
    bool stored = address_parse(server, &address, NULL) &&
                  tokens_find(address_format_url(url, &address), user, &login);
    return diagnosis_start(server, stored ? login.token : NULL);
}

bool login_read_reset_link(const char *text, ServerAddress *address, char code[LINK_TOKEN_SIZE])
{
    static const char page[] = "/reset#";
    text += strspn(text, " \t");
    const char *path = strstr(text, page);
    bool tls = text_starts_with(text, "https://");
    if (!path || !(tls || text_starts_with(text, "http://")))
        return false;
    text_copy_clean(code, LINK_TOKEN_SIZE, path + strlen(page));
    code[strcspn(code, " ")] = '\0';

    /* http becomes ws, and https wss. Where the web has a usual port, ours is another. */
    char url[ADDRESS_TEXT_SIZE];
    const char *rest = text + strlen("http");
    const char *last_colon = memrchr(text, ':', path - text);
    bool has_port = last_colon[1] != '/' && path[-1] != ']';
    text_format(url, sizeof url, "ws%.*s%s/", (int)(path - rest), rest,
                has_port ? ""
                : tls    ? ":443"
                         : ":80");
    Settings settings;
    settings_load(&settings, NULL);
    const char *known = settings_find_server(&settings, url);
    return address_parse(known ? known : url, address, NULL);
}
