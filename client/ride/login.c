/* Joins the link, which knows no files, to the store, which knows no network. */
#include "client/ride/login.h"

#include "client/store/settings.h"
#include "client/store/tokens.h"
#include "common/base/text.h"

LinkRequest *login_resume(Profile profile, Link *link, const char *user)
{
    LinkStatus status = link_status(link);
    char url[ADDRESS_TEXT_SIZE];
    StoredLogin login;
    if (!tokens_find(profile, address_format_url(url, &status.address), user, &login))
        return NULL;
    return link_resume(link, login.token);
}

bool login_remember(Profile profile, Link *link, Error *err)
{
    LinkStatus status = link_status(link);
    if (!status.logged_in || status.is_private)
        return true;
    Settings before = {0}, after = {0};
    address_format_url(after.server, &status.address);
    text_copy(after.user, sizeof after.user, status.name);
    return tokens_keep(profile, after.server, status.name, status.token, err) &&
           settings_save(profile, &before, &after, err);
}

bool login_forget(Profile profile, Link *link, Error *err)
{
    LinkStatus status = link_status(link);
    char url[ADDRESS_TEXT_SIZE];
    return !status.logged_in ||
           tokens_drop(profile, address_format_url(url, &status.address), status.name, err);
}
