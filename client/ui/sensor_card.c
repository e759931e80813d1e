/* The largest figure is what the device is for: watts, or else a strap's pulse. */
#include "client/ui/sensor_card.h"

#include "client/ui/words.h"
#include "common/base/maths.h"
#include "common/base/text.h"

static void draw_figure(Ui *ui, Point at, float size, Ink ink, bool known, double value,
                        const char *unit)
{
    char text[WORDS_SIZE];
    ui_figure(ui, at, size, ink, known ? text_format(text, sizeof text, "%.0f", value) : "–", unit);
}

static void draw_note(Ui *ui, Box card, const char *note, bool warns)
{
    overlay_box(ui->overlay, (Box){card.x, card.y + 212, card.width, 2}, 0, INK_TRACK);
    overlay_paragraph(ui->overlay, (Point){card.x, card.y + 248},
                      TEXT_PLAIN(20, warns ? INK_CAUTION : INK_LABEL, .max_width = card.width), 6,
                      note);
}

static void draw_figures(Ui *ui, Box card, const SensorReading *reading)
{
    draw_figure(ui, (Point){card.x, card.y + 120}, 92, INK_TEXT, reading->has_power,
                reading->power_w, reading->estimated ? "W, estimated" : "W");
    draw_figure(ui, (Point){card.x, card.y + 184}, 44, INK_TEXT, reading->has_cadence,
                reading->cadence_rpm, "rpm");
    draw_figure(ui, (Point){card.x + card.width / 3, card.y + 184}, 44, INK_HEART,
                reading->has_heart_rate, reading->heart_rate_bpm, "bpm");
    if (reading->has_speed)
        draw_figure(ui, (Point){card.x + card.width * 0.7F, card.y + 184}, 44, INK_TEXT, true,
                    reading->speed_kmh / KMH_PER_MPS * ui->units->speed.per_metric,
                    ui->units->speed.name);
}

void sensor_card_draw(Ui *ui, Box card, const SensorReading *reading, const char *note, bool warns)
{
    overlay_text(ui->overlay, (Point){card.x, card.y + 18}, TEXT_PLAIN(20, INK_FAINT), "Right now");
    draw_figures(ui, card, reading);
    draw_note(ui, card, note, warns);
}

void sensor_card_draw_state(Ui *ui, Box card, SensorsState state)
{
    static const char *const words[] = {
        [SENSORS_LIVE] = "LIVE", [SENSORS_SILENT] = "SILENT", [SENSORS_LOST] = "NO LINK"};
    Point corner = {card.x + card.width, card.y + 11};
    if (state == SENSORS_CONNECTING)
        ui_spinner(ui, (Point){corner.x - 12, corner.y}, 12);
    else
        ui_chip(ui, (Point){corner.x - ui_chip_width(ui, words[state]), corner.y}, words[state],
                state == SENSORS_LIVE ? INK_GOOD : INK_CAUTION);
}

void sensor_card_draw_signal(Ui *ui, Point right_middle, int signal_pct, Ink ink)
{
    for (int bar = 0; signal_pct >= 0 && bar < 4; bar++) {
        float height = 7 + 5.0F * bar;
        overlay_box(
            ui->overlay,
            (Box){right_middle.x - 29 + 8.0F * bar, right_middle.y + 11 - height, 5, height}, 1.5F,
            bar == 0 || signal_pct > 25 * bar ? ink : ink_faded(ink, 0.25F));
    }
}

static void draw_health(Ui *ui, Box card, const DeviceStatus *status)
{
    char text[WORDS_SIZE];
    Point at = {card.x, card.y + 18};
    if (status->signal_pct >= 0) {
        at.x += overlay_text(ui->overlay, at, TEXT_PLAIN(20, INK_LABEL), "Signal") + 40;
        sensor_card_draw_signal(ui, (Point){at.x, at.y - 10}, status->signal_pct, INK_TEXT);
        at.x += 24;
    }
    if (status->battery_pct >= 0)
        overlay_text(
            ui->overlay, at,
            TEXT_PLAIN(20, status->battery_pct <= BATTERY_LOW_PCT ? INK_CAUTION : INK_LABEL),
            text_format(text, sizeof text, "Battery %d%%", status->battery_pct));
}

void sensor_card_draw_device(Ui *ui, Box card, const DeviceStatus *status)
{
    char sentence[SENSORS_SENTENCE_SIZE], note[WORDS_SIZE];
    draw_health(ui, card, status);
    sensor_card_draw_state(ui, card, status->state);
    if (status->offers == ROLE_BIT(ROLE_PULSE))
        draw_figure(ui, (Point){card.x, card.y + 150}, 92, INK_HEART,
                    status->reading.has_heart_rate, status->reading.heart_rate_bpm, "bpm");
    else
        draw_figures(ui, card, &status->reading);
    draw_note(ui, card, words_problem(note, device_status_sentence(sentence, status), NULL),
              device_status_is_troubled(status) && status->state != SENSORS_CONNECTING);
}
