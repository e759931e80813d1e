#include "server/cluster/stream.h"

#include "common/base/memory.h"
#include "common/base/text.h"
#include "server/race/race_state.h"

#include <inttypes.h>
#include <jansson.h>
#include <nats/nats.h>
#include <openssl/evp.h>
#include <stdlib.h>
#include <string.h>

#define STREAM_NAME "PACELINE"
#define TERMS_JSON "{s:I, s:I, s:I, s:I, s:f, s:I}"

enum { ANSWER_WITHIN_MS = 2000, MADE_WITHIN_MS = 10000, REPLICAS = 3 };

static const char *const KIND_NAMES[TAPE_KIND_COUNT] = {"orders", "journal", "state", "roll"};

/* ---- Terms ---- */

Terms terms_of_this_program(int64_t club, double time_scale, int snapshot_hz)
{
    return (Terms){
        RULES_VERSION, CLUSTER_VERSION, (int64_t)sizeof(RiderView) << 32 | race_state_layout(),
        club,          time_scale,      snapshot_hz};
}

bool terms_check(const Terms *terms, Error *err)
{
    Terms own = terms_of_this_program(0, 0, 0);
    if (terms->rules != own.rules)
        return error_set(err, ERR_UNSUPPORTED,
                         "the hub races under rules %" PRId64 ", and this program has rules %d; "
                         "install the hub's version",
                         terms->rules, RULES_VERSION);
    return (terms->cluster_version == own.cluster_version &&
            terms->state_layout == own.state_layout && terms->time_scale > 0 &&
            terms->snapshot_hz > 0 && terms->snapshot_hz <= TICK_HZ) ||
           error_set(err, ERR_UNSUPPORTED,
                     "the hub passes races between machines in another form than this program; "
                     "install the hub's version");
}

bool terms_are_equal(const Terms *a, const Terms *b)
{
    return a->rules == b->rules && a->cluster_version == b->cluster_version &&
           a->state_layout == b->state_layout && a->club == b->club &&
           a->time_scale == b->time_scale && a->snapshot_hz == b->snapshot_hz;
}

static char *terms_text(const Terms *terms)
{
    json_t *json =
        json_pack(TERMS_JSON, "rules", (json_int_t)terms->rules, "cluster_version",
                  (json_int_t)terms->cluster_version, "state_layout",
                  (json_int_t)terms->state_layout, "club", (json_int_t)terms->club, "time_scale",
                  terms->time_scale, "snapshot_hz", (json_int_t)terms->snapshot_hz);
    char *text = json_dumps(json, JSON_COMPACT);
    json_decref(json);
    return text;
}

/* What is missing is 0, which terms_check refuses. */
static Terms terms_read(const char *text)
{
    json_t *json = json_loads(text ? text : "", 0, NULL);
    Terms terms = {json_integer_value(json_object_get(json, "rules")),
                   json_integer_value(json_object_get(json, "cluster_version")),
                   json_integer_value(json_object_get(json, "state_layout")),
                   json_integer_value(json_object_get(json, "club")),
                   json_number_value(json_object_get(json, "time_scale")),
                   json_integer_value(json_object_get(json, "snapshot_hz"))};
    json_decref(json);
    return terms;
}

/* ---- The stream as a whole ---- */

/* NULL while the connection is down, when libnats would keep a request to send later. */
static jsCtx *jetstream(Broker *broker, int wait_ms)
{
    jsCtx *context = NULL;
    if (broker_is_up(broker))
        natsConnection_JetStream(&context, broker_connection(broker),
                                 &(jsOptions){.Wait = wait_ms});
    return context;
}

/* JetStream's API by JSON, for what libnats 3.4 gets wrong or lacks. Takes the question. NULL if
 * there is no answer. */
static json_t *ask(Broker *broker, const char *subject, json_t *question, int wait_ms)
{
    char *text = json_dumps(question, JSON_COMPACT);
    natsMsg *reply = NULL;
    if (broker_is_up(broker))
        natsConnection_RequestString(&reply, broker_connection(broker), subject, text, wait_ms);
    json_t *answer =
        reply ? json_loadb(natsMsg_GetData(reply), natsMsg_GetDataLength(reply), 0, NULL) : NULL;
    natsMsg_Destroy(reply);
    free(text);
    json_decref(question);
    return answer;
}

static json_int_t error_code(const json_t *answer)
{
    return json_integer_value(json_object_get(json_object_get(answer, "error"), "err_code"));
}

static json_t *configure(Broker *broker, const char *subject, const Terms *terms,
                         json_int_t replicas)
{
    char *description = terms_text(terms);
    json_t *config = json_pack("{s:s, s:s, s:[s], s:b, s:I}", "name", STREAM_NAME, "description",
                               description, "subjects", broker_subject("tape.>").text,
                               "allow_rollup_hdrs", true, "num_replicas", replicas);
    free(description);
    return ask(broker, subject, config, MADE_WITHIN_MS);
}

/* libnats would not escape the description. */
bool stream_set_terms(Broker *broker, const Terms *terms, int replicas, Error *err)
{
    const char *subject =
        replicas ? "$JS.API.STREAM.UPDATE." STREAM_NAME : "$JS.API.STREAM.CREATE." STREAM_NAME;
    json_t *answer = configure(broker, subject, terms, replicas ? replicas : REPLICAS);
    if (error_code(answer) == JSStreamReplicasNotSupportedErr) {
        json_decref(answer);
        answer = configure(broker, subject, terms, 1);
    }
    const char *why =
        json_string_value(json_object_get(json_object_get(answer, "error"), "description"));
    bool ok = (answer && !why) || error_set(err, ERR_BUSY, "JetStream does not make the stream: %s",
                                            why ? why : "there is no answer");
    json_decref(answer);
    return ok;
}

static Subject subject_of(TapeName tape)
{
    return broker_subject("tape.%s.%" PRIu64 ".%" PRIu64, KIND_NAMES[tape.kind], tape.race,
                          tape.version);
}

static bool read_name(const char *subject, TapeName *tape)
{
    for (tape->kind = 0; tape->kind < TAPE_KIND_COUNT; tape->kind++) {
        Subject start = broker_subject("tape.%s.", KIND_NAMES[tape->kind]);
        if (!text_starts_with(subject, start.text))
            continue;
        char *end;
        tape->race = strtoull(subject + strlen(start.text), &end, 10);
        tape->version = *end ? strtoull(end + 1, NULL, 10) : 0;
        return strcmp(subject_of(*tape).text, subject) == 0;
    }
    return false;
}

static int compare_names(const void *left, const void *right)
{
    const TapeName *a = left, *b = right;
    return a->race != b->race   ? (a->race < b->race ? -1 : 1)
           : a->kind != b->kind ? (int)a->kind - (int)b->kind
                                : (a->version < b->version) - (a->version > b->version);
}

StreamAnswer stream_list(Broker *broker, Contents *contents, Error *err)
{
    *contents = (Contents){0};
    jsCtx *context = jetstream(broker, ANSWER_WITHIN_MS);
    jsStreamInfo *info = NULL;
    jsErrCode code = 0;
    natsStatus status =
        context ? js_GetStreamInfo(&info, context, STREAM_NAME,
                                   &(jsOptions){.Stream.Info.SubjectsFilter = ">"}, &code)
                : NATS_CONNECTION_DISCONNECTED;
    jsCtx_Destroy(context);
    if (code == JSStreamNotFoundErr) {
        error_set(err, ERR_BUSY, "no hub has run on this NATS yet");
        return STREAM_NO;
    }
    /* With no leader, any server answers from what it happens to have. */
    if (!info || (info->Cluster && !(info->Cluster->Leader && info->Cluster->Leader[0]))) {
        jsStreamInfo_Destroy(info);
        error_set(err, ERR_BUSY, "%s",
                  status == NATS_NO_RESPONDERS || code == JSNotEnabledForAccountErr
                      ? "NATS has no JetStream for this user; turn it on as in nats.conf"
                      : "JetStream is not answering; it needs most of NATS's servers up");
        return STREAM_UNKNOWN;
    }
    const jsStreamStateSubjects *subjects = info->State.Subjects;
    contents->replicas = (int)info->Config->Replicas;
    contents->terms = terms_read(info->Config->Description);
    contents->tapes = memory_zeroed(subjects ? subjects->Count + 1 : 1, sizeof(TapeName));
    for (int i = 0; subjects && i < subjects->Count; i++)
        contents->count += read_name(subjects->List[i].Subject, &contents->tapes[contents->count]);
    qsort(contents->tapes, contents->count, sizeof(TapeName), compare_names);
    jsStreamInfo_Destroy(info);
    return STREAM_YES;
}

void contents_free(Contents *contents)
{
    free(contents->tapes);
    *contents = (Contents){0};
}

const TapeName *contents_find(const Contents *contents, TapeKind kind, RaceId race)
{
    for (int i = 0; i < contents->count; i++)
        if (contents->tapes[i].race == race && contents->tapes[i].kind == kind)
            return &contents->tapes[i];
    return NULL;
}

/* ---- One tape's messages ---- */

StreamAnswer stream_put(Broker *broker, TapeName tape, uint64_t last, const Buffer *message)
{
    jsCtx *context = jetstream(broker, ANSWER_WITHIN_MS);
    if (!context)
        return STREAM_UNKNOWN;
    jsErrCode code = 0;
    natsStatus status =
        js_Publish(NULL, context, subject_of(tape).text, message->data, (int)message->size,
                   &(jsPubOptions){.ExpectLastSubjectSeq = last}, &code);
    jsCtx_Destroy(context);
    return status == NATS_OK                      ? STREAM_YES
           : code == JSStreamWrongLastSequenceErr ? STREAM_NO
                                                  : STREAM_UNKNOWN;
}

static void decode_base64(const json_t *text, Buffer *out)
{
    const char *letters = json_string_value(text);
    size_t length = json_string_length(text);
    out->size = 0;
    if (length < 4)
        return;
    int size = EVP_DecodeBlock(buffer_extend(out, length), (const uint8_t *)letters, (int)length);
    out->size = size < 0 ? 0 : size - (letters[length - 1] == '=') - (letters[length - 2] == '=');
}

/* libnats can ask this only of any replica, which may lag. This asks the leader. */
StreamAnswer stream_get(Broker *broker, TapeName tape, uint64_t *sequence, Buffer *message)
{
    json_t *json = ask(broker, "$JS.API.STREAM.MSG.GET." STREAM_NAME,
                       json_pack("{s:I, s:s}", "seq", (json_int_t)*sequence + 1, "next_by_subj",
                                 subject_of(tape).text),
                       ANSWER_WITHIN_MS);
    const json_t *found = json_object_get(json, "message");
    json_int_t code = error_code(json);
    if (found) {
        *sequence = json_integer_value(json_object_get(found, "seq"));
        decode_base64(json_object_get(found, "data"), message);
    }
    json_decref(json);
    return found ? STREAM_YES : code == JSNoMessageFoundErr ? STREAM_NO : STREAM_UNKNOWN;
}

/* By a message that replaces all before it, and is then deleted. Never by a purge: when NATS 2.9.10
 * replays one after a restart, it forgets the subject and empties the whole stream. */
bool stream_erase(Broker *broker, TapeName tape)
{
    jsCtx *context = jetstream(broker, ANSWER_WITHIN_MS);
    natsMsg *message = NULL;
    jsPubAck *stored = NULL;
    bool ok = context &&
              natsMsg_Create(&message, subject_of(tape).text, NULL, NULL, 0) == NATS_OK &&
              natsMsgHeader_Set(message, JSMsgRollup, JSMsgRollupSubject) == NATS_OK &&
              js_PublishMsg(&stored, context, message, NULL, NULL) == NATS_OK &&
              js_DeleteMsg(context, STREAM_NAME, stored->Sequence, NULL, NULL) == NATS_OK;
    jsPubAck_Destroy(stored);
    natsMsg_Destroy(message);
    jsCtx_Destroy(context);
    return ok;
}
