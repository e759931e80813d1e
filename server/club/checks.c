#include "server/club/checks.h"

#include "common/base/text.h"
#include "server/club/identity.h"
#include "server/club/invites.h"
#include "server/club/ip_scope.h"
#include "server/club/parts.h"
#include "server/store/census.h"

#include <string.h>

#define SETTING_REACHED_URL "reached_url" /* the server's, when somebody last came from outside */

void club_note_visitor(Club *club, const char *address)
{
    char url[SERVER_URL_SIZE];
    if (ip_scope(address) == SCOPE_INTERNET && club_get_server_url(club, url, NULL))
        store_set_setting(club->store, SETTING_REACHED_URL, url, NULL);
}

static Check word(const char *name, bool ok, const char *text)
{
    Check check = {name, ok};
    text_copy(check.text, sizeof check.text, text);
    return check;
}

static Check check_reach(const Hosting *hosting, bool was_reached)
{
    IpScope scope = ip_scope(hosting->host);
    return word("reach", scope == SCOPE_INTERNET && was_reached,
                scope == SCOPE_MACHINE
                    ? "Links open only on the server's own computer. Set domain in server.ini, and "
                      "start the server again."
                : scope == SCOPE_NETWORK
                    ? "Links open only on your own network. For riders at home, set domain or "
                      "public-address in server.ini, and forward the port on your router."
                : was_reached
                    ? "Somebody has opened the site from outside your network."
                    : "Nobody has opened the site from outside your network yet. Try it on a phone "
                      "with Wi-Fi off. If that fails, forward the port on your router.");
}

static Check check_trust(const Hosting *hosting)
{
    static const char *const texts[] = {
        [TRUST_NO_TLS] = "The site is not encrypted, so browsers on other computers cannot reach a "
                         "trainer. Set domain in server.ini.",
        [TRUST_OWN_AUTHORITY] = "Browsers warn of the server's own certificate. Set domain in "
                                "server.ini, or install /certificate.crt on each device.",
        [TRUST_CA] = "The certificate is from an authority, so browsers should not warn of it.",
        [TRUST_PROXY] =
            "Your proxy has the certificate, which the server cannot see. It is trusted "
            "if the site opens on a phone with no warning.",
    };
    const char *fault = hosting->certificate_fault;
    Check check = word("trust", !fault && hosting->trust >= TRUST_CA, texts[hosting->trust]);
    if (fault)
        text_format(check.text, sizeof check.text, "Browsers may warn: %.*s.",
                    (int)strcspn(fault, "\n"), fault);
    return check;
}

static Check check_backups(const Backups *backups)
{
    BackupsStatus status = backups_status(backups);
    Check check = word("backup", status.nights_kept > 0 && !status.failure,
                       "Nightly backups are off. Set backups in server.ini.");
    if (status.failure)
        text_format(check.text, sizeof check.text, "The last backup failed: %s.",
                    status.failure->message);
    else if (status.nights_kept)
        text_format(check.text, sizeof check.text,
                    "The club is backed up each night, and the last %d kept. Download one now and "
                    "then, as they are on the server's own disk.",
                    status.nights_kept);
    return check;
}

bool club_run_checks(Club *club, const Hosting *hosting, Check checks[CHECK_COUNT], Error *err)
{
    Identity identity;
    Census has;
    char url[SERVER_URL_SIZE], reached[SERVER_URL_SIZE];
    if (!club->backups)
        return error_set(err, ERR_CONFLICT, "the server is not running, so nobody can reach it");
    if (!club_get_identity(club, &identity, err) || !store_take_census(club->store, &has, err) ||
        !club_get_server_url(club, url, err) ||
        !store_get_setting(club->store, SETTING_REACHED_URL, reached, sizeof reached, err))
        return false;
    bool has_members = has.members > 1 || has.has_invite;
    const Check all[CHECK_COUNT] = {
        word("name", identity.name[0],
             identity.name[0] ? "The club has its name." : "Give the club its name and colour."),
        check_reach(hosting, strcmp(url, reached) == 0),
        check_trust(hosting),
        word("members", has_members,
             has_members ? "Members are invited."
                         : "Invite your members, or import a list of them."),
        word("course", has.has_course || has.has_event,
             has.has_course ? "The club has a course of its own."
                            : "Add a road of your own, or race on the built-in courses."),
        word("series", has.has_series,
             has.has_series ? "The club has a series." : "Make a series, so that races score."),
        word("race", has.has_event,
             has.has_event ? "A race has been planned." : "Plan a first race."),
        check_backups(club->backups),
    };
    memcpy(checks, all, sizeof all);
    return true;
}
