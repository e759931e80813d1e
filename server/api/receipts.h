/* Makes any request safe to repeat. One that has the account, the task and the idempotency key of
 * an earlier one is not done again: it gets that one's reply, or waits for it.
 *
 * Only successes are remembered, so a refused request can be tried again. Replies are kept in
 * memory, and only the latest. Beyond those, and after a restart, the club's log still has the key
 * of each organiser's act, and the repeat is refused as done. */
#pragma once

#include "server/api/call.h"

typedef enum {
    RECEIPT_GO_ON,    /* it is the first */
    RECEIPT_ANSWERED, /* the call has its reply or its failure */
    RECEIPT_HELD,     /* receipts_settle will give it back */
} ReceiptVerdict;

enum { RECEIPT_NAME_SIZE = IDEMPOTENCY_KEY_SIZE + 8 };

/* The task and the key together, as the club's log keeps them. */
char *receipts_name(char out[RECEIPT_NAME_SIZE], const Wire__Request *request);
ReceiptVerdict receipts_admit(Call *call);
/* Before a call is answered. Gives the repeats that waited for it, linked by `next`, each with the
 * same answer. */
Call *receipts_settle(Call *call);
void receipts_free(Api *api);
