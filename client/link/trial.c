#include "client/link/trial.h"

#include "client/link/request.h"
#include "common/base/clock.h"
#include "common/base/maths.h"
#include "common/base/text.h"

enum { ROUND_TRIPS = 10, GOOD_ROUND_TRIP_MS = 150 };

/* The server's refusal comes back as fast as an answer would. The first trip waits for the
 * connection, and so does not count. */
LinkRequestState link_trial_poll(LinkTrial *trial)
{
    if (trial->error.code != ERR_NONE || trial->trips > ROUND_TRIPS)
        return trial->error.code != ERR_NONE ? REQUEST_FAILED : REQUEST_DONE;
    if (!trial->request) {
        trial->sent_ns = clock_monotonic_ns();
        trial->request = link_list_logins(trial->link);
    }
    Error err = {0};
    if (link_request_poll(trial->request, &err) == REQUEST_PENDING)
        return REQUEST_PENDING;
    if (err.code != ERR_NONE &&
        (err.code != ERR_DENIED || link_status(trial->link).state != LINK_UP))
        trial->error = err;
    double trip_ms = (double)(trial->request->ended_ns - trial->sent_ns) / 1e6;
    if (trial->trips++ > 0) {
        trial->best_ms = trial->trips == 2 ? trip_ms : lesser(trial->best_ms, trip_ms);
        trial->worst_ms = greater(trial->worst_ms, trip_ms);
    }
    link_trial_end(trial);
    return REQUEST_PENDING;
}

void link_trial_end(LinkTrial *trial)
{
    link_request_destroy(trial->request);
    trial->request = NULL;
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
