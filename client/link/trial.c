#include "client/link/trial.h"

#include "client/platform/loop.h"
#include "common/base/maths.h"
#include "common/base/text.h"

enum { ROUND_TRIPS = 10, GOOD_ROUND_TRIP_MS = 150 };

/* A refused request times a round trip as well as an answered one. The first trip waits for the
 * connection, and so does not count. */
static void step(void *context, int64_t now_ms)
{
    (void)now_ms; /* too coarse for a club's own network */
    LinkTrial *trial = context;
    Error err = {0};
    if (trial->state != REQUEST_PENDING ||
        link_request_poll(trial->request, &err) == REQUEST_PENDING)
        return;
    double trip_ms = (double)(loop_now_us() - trial->sent_us) / 1000;
    if (trial->trips++ > 0) {
        trial->best_ms = trial->trips == 2 ? trip_ms : lesser(trial->best_ms, trip_ms);
        trial->worst_ms = greater(trial->worst_ms, trip_ms);
    }
    if (err.code != ERR_NONE &&
        (err.code != ERR_DENIED || link_status(trial->link).state != LINK_UP)) {
        trial->state = REQUEST_FAILED;
        trial->error = err;
    } else if (trial->trips > ROUND_TRIPS) {
        trial->state = REQUEST_DONE;
    } else {
        link_request_destroy(trial->request);
        trial->request = link_list_logins(trial->link);
        trial->sent_us = loop_now_us();
    }
}

void link_trial_start(LinkTrial *trial, Link *link)
{
    *trial = (LinkTrial){.link = link, .request = link_list_logins(link)};
    loop_add(step, trial);
}

void link_trial_end(LinkTrial *trial)
{
    loop_remove(trial);
    link_request_destroy(trial->request);
}

const char *link_sign_up_name(SignUpRule rule)
{
    return rule == SIGN_UP_OPEN ? "open" : rule == SIGN_UP_BY_INVITE ? "invite" : "closed";
}

void link_trial_findings(const LinkTrial *trial, char out[TRIAL_FINDINGS][TRIAL_FINDING_SIZE])
{
    LinkStatus status = link_status(trial->link);
    const ServerAddress *address = &status.address;
    text_format(out[0], TRIAL_FINDING_SIZE,
                "A Paceline server answers at %s, port %d. Registration: %s.", address->host,
                address->port, link_sign_up_name(status.sign_up));
    text_copy(out[1], TRIAL_FINDING_SIZE,
              !address->tls     ? "The connection is not encrypted."
              : address->pinned ? "The connection is encrypted, and the server has the link's key."
                                : "The connection is encrypted, and a CA vouches for the server.");
    text_format(out[2], TRIAL_FINDING_SIZE, "A round trip takes from %.0f to %.0f ms. %s",
                trial->best_ms, trial->worst_ms,
                trial->worst_ms <= GOOD_ROUND_TRIP_MS
                    ? "That is good for racing."
                    : "You will feel that in a race; try a cable, or stop other downloads.");
}
