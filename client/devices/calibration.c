/* The device does the measuring and keeps the result; we only start it and relay its news. */
#include "client/devices/calibration.h"

#include "client/devices/meter.h"
#include "client/protocols/fec.h"
#include "client/protocols/ftms.h"
#include "common/base/text.h"

enum { ZERO_OFFSET_PATIENCE_MS = 15000, SPIN_DOWN_PATIENCE_MS = 120000 };

TrainerCommand calibration_begin(Calibration *calibration, Channel channel, int64_t now_ms)
{
    bool zeroes = channel == CHANNEL_POWER_CONTROL || channel == CHANNEL_ANT_POWER;
    *calibration = (Calibration){
        .stage = zeroes ? CALIBRATION_ZEROING : CALIBRATION_SPEEDING_UP,
        .channel = channel,
        .deadline_ms = now_ms + (zeroes ? ZERO_OFFSET_PATIENCE_MS : SPIN_DOWN_PATIENCE_MS),
    };
    if (zeroes)
        return channel == CHANNEL_ANT_POWER ? ant_encode_zero_offset()
                                            : cycling_encode_zero_offset();
    return channel == CHANNEL_CONTROL_POINT ? ftms_encode_spin_down() : fec_encode_spin_down();
}

static bool is_under_way(const Calibration *calibration)
{
    return calibration->stage > CALIBRATION_IDLE && calibration->stage < CALIBRATION_DONE;
}

static void conclude(Calibration *calibration, CommandResult result)
{
    if (result != COMMAND_UNANSWERED)
        calibration->stage = result == COMMAND_DONE          ? CALIBRATION_DONE
                             : result == COMMAND_UNSUPPORTED ? CALIBRATION_UNSUPPORTED
                                                             : CALIBRATION_FAILED;
}

static void take_ftms(Calibration *calibration, Channel channel, const uint8_t *bytes, size_t size)
{
    FtmsReply reply;
    FtmsStatus status = ftms_decode_status(bytes, size);
    if (channel == CHANNEL_CONTROL_POINT && ftms_decode_reply(bytes, size, &reply) &&
        reply.op == FTMS_SPIN_DOWN) {
        calibration->target_kmh = reply.spin_down_kmh;
        if (reply.result != COMMAND_DONE)
            conclude(calibration, reply.result);
    } else if (channel == CHANNEL_MACHINE_STATUS && status.spin_down == FTMS_STOP_PEDALLING) {
        calibration->stage = CALIBRATION_COASTING;
    } else if (channel == CHANNEL_MACHINE_STATUS && status.spin_down > FTMS_SPIN_DOWN_REQUESTED) {
        conclude(calibration,
                 status.spin_down == FTMS_SPIN_DOWN_DONE ? COMMAND_DONE : COMMAND_FAILED);
    }
}

static void take_fec(Calibration *calibration, FecPage page)
{
    if (page.number == FEC_CALIBRATION)
        conclude(calibration, page.calibration.succeeded ? COMMAND_DONE : COMMAND_FAILED);
    if (page.number == FEC_CALIBRATING && page.calibration.target_kmh > 0)
        calibration->target_kmh = page.calibration.target_kmh;
    if (page.number == FEC_CALIBRATING && page.calibration.fast_enough)
        calibration->stage = CALIBRATION_COASTING;
}

static void take_ant_power(Calibration *calibration, const uint8_t page[ANT_PAGE_SIZE])
{
    if (ant_decode_offset_hz(page) > 0)
        zero_offset_put(&calibration->offset, ant_decode_offset_hz(page));
    conclude(calibration, zero_offset_is_settled(&calibration->offset)
                              ? COMMAND_DONE
                              : ant_decode_zero_offset(page));
}

void calibration_take(Calibration *calibration, Channel channel, const uint8_t *bytes, size_t size)
{
    uint8_t page[ANT_PAGE_SIZE];
    Channel asked = calibration->channel;
    Channel answers = asked == CHANNEL_TACX_CONTROL ? CHANNEL_TACX_DATA : asked;
    if (!is_under_way(calibration))
        return;
    if (asked == CHANNEL_CONTROL_POINT)
        take_ftms(calibration, channel, bytes, size);
    else if (channel == answers && asked == CHANNEL_POWER_CONTROL)
        conclude(calibration, cycling_decode_zero_offset(bytes, size));
    else if (channel != answers || !meter_page(channel, bytes, size, page))
        return;
    else if (asked == CHANNEL_ANT_POWER)
        take_ant_power(calibration, page);
    else
        take_fec(calibration, fec_decode(page));
}

bool calibration_runs(Calibration *calibration, int64_t now_ms)
{
    if (is_under_way(calibration) && now_ms >= calibration->deadline_ms)
        calibration->stage = CALIBRATION_FAILED;
    return is_under_way(calibration);
}

char *calibration_describe(char out[CALIBRATION_SENTENCE_SIZE], const Calibration *calibration)
{
    static const char *const sentences[] = {
        [CALIBRATION_IDLE] = "",
        [CALIBRATION_ZEROING] = "keep your feet off the pedals, and the bike upright and still",
        [CALIBRATION_SPEEDING_UP] = "pedal faster until you are told to stop",
        [CALIBRATION_COASTING] = "stop pedalling, and let the trainer run down",
        [CALIBRATION_DONE] = "it is calibrated",
        [CALIBRATION_FAILED] = "the calibration failed; warm up for ten minutes and try again",
        [CALIBRATION_UNSUPPORTED] =
            "it needs no calibration, or takes it only from its maker's app",
    };
    if (calibration->stage == CALIBRATION_SPEEDING_UP && calibration->target_kmh > 0)
        return text_format(out, CALIBRATION_SENTENCE_SIZE, "pedal up to %.0f km/h",
                           calibration->target_kmh);
    return text_copy(out, CALIBRATION_SENTENCE_SIZE, sentences[calibration->stage]);
}
