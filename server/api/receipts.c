#include "server/api/receipts.h"

#include "common/base/memory.h"
#include "common/base/text.h"
#include "server/api/task_table.h"
#include "server/club/acts.h"

#include <stdlib.h>
#include <string.h>

enum { RECEIPTS_MAX = 1000, REPLIES_MAX_BYTES = 8 * 1000 * 1000 };

typedef struct Receipt {
    struct Receipt *next;
    AccountId account;
    const Task *task;
    char key[IDEMPOTENCY_KEY_SIZE];
    Buffer reply; /* packed, with no id; empty until there is one */
    Call *repeats;
} Receipt;

/* A reply that logs a connection in or seats it in a race means nothing to another. */
static bool takes_a_receipt(const Call *call)
{
    const Task *task = call->task;
    return call->request->idempotency_key[0] && call->asker.account && task->role > ROLE_NONE &&
           task->reach != RIDING && task->request != WIRE__REQUEST__BODY_CHANGE_PASSWORD;
}

static void remove_first(Receipt **list)
{
    Receipt *receipt = *list;
    *list = receipt->next;
    buffer_free(&receipt->reply);
    free(receipt);
}

char *receipts_name(char out[RECEIPT_NAME_SIZE], const Wire__Request *request)
{
    return text_format(out, RECEIPT_NAME_SIZE, "%d %s", (int)request->body_case,
                       request->idempotency_key);
}

ReceiptVerdict receipts_admit(Call *call)
{
    const char *key = call->request->idempotency_key;
    Api *api = call->api;
    if (!takes_a_receipt(call))
        return RECEIPT_GO_ON;
    Receipt *first = api->receipts;
    while (first && !(first->account == call->asker.account && first->task == call->task &&
                      strcmp(first->key, key) == 0))
        first = first->next;
    if (first && first->reply.size) {
        buffer_append(&call->packed, first->reply.data, first->reply.size);
        return RECEIPT_ANSWERED;
    }
    if (first) {
        call->request = NULL; /* which may be large */
        arena_free(&call->arena);
        call->next = first->repeats;
        first->repeats = call;
        return RECEIPT_HELD;
    }
    char name[RECEIPT_NAME_SIZE];
    receipts_name(name, call->request);
    call->is_ok = strlen(key) < IDEMPOTENCY_KEY_SIZE
                      ? club_check_act_is_new(call->club, call->asker.account, name, &call->err)
                      : error_set(&call->err, ERR_RANGE, "an idempotency key has at most %d bytes",
                                  IDEMPOTENCY_KEY_SIZE - 1);
    if (!call->is_ok)
        return RECEIPT_ANSWERED;
    call->receipt =
        memory_copy(&(Receipt){api->receipts, call->asker.account, call->task}, sizeof(Receipt));
    text_copy(call->receipt->key, sizeof call->receipt->key, key);
    api->receipts = call->receipt;
    return RECEIPT_GO_ON;
}

static void forget_oldest(Api *api, const Receipt *failed)
{
    size_t count = 0, bytes = 0;
    for (Receipt **link = &api->receipts, *receipt; (receipt = *link);) {
        bytes += receipt->reply.size;
        bool is_beyond = ++count > RECEIPTS_MAX || bytes > REPLIES_MAX_BYTES;
        if (receipt == failed || (is_beyond && receipt->reply.size))
            remove_first(link);
        else
            link = &receipt->next;
    }
}

Call *receipts_settle(Call *call)
{
    Receipt *receipt = call->receipt;
    if (!receipt)
        return NULL;
    if (call->is_ok) {
        call_pack_reply(call);
        buffer_append(&receipt->reply, call->packed.data, call->packed.size);
    }
    Call *repeats = receipt->repeats;
    for (Call *repeat = repeats; repeat; repeat = repeat->next) {
        repeat->is_ok = call->is_ok;
        repeat->err = call->err;
        if (call->is_ok)
            buffer_append(&repeat->packed, receipt->reply.data, receipt->reply.size);
    }
    receipt->repeats = NULL;
    forget_oldest(call->api, call->is_ok ? NULL : receipt);
    return repeats;
}

void receipts_free(Api *api)
{
    while (api->receipts)
        remove_first(&api->receipts);
}
