/* The HUD for the hardest minutes, or for a screen far away: four numbers, one in each corner. */
#include "client/ui/hud.h"

#include "client/ui/words.h"
#include "common/base/text.h"

#include <math.h>

static void draw_corner(Ui *ui, int corner, float footer, Ink ink, const char *number,
                        const char *label)
{
    Box box = {HUD_MARGIN, HUD_MARGIN, 420, 200};
    if (corner % 2)
        box.x = ui->overlay->width - HUD_MARGIN - box.width;
    if (corner >= 2)
        box.y = ui->overlay->height - footer - HUD_MARGIN - box.height;
    float middle = box.x + box.width / 2, size = strlen(number) > 4 ? 124 : 156;
    overlay_box(ui->overlay, box, CORNER, INK_PANEL);
    overlay_text(ui->overlay, (Point){middle, box.y + 140},
                 TEXT_DIGITS(size, ink, .align = ALIGN_CENTRE), number);
    overlay_text(ui->overlay, (Point){middle, box.y + 184},
                 TEXT_PLAIN(34, INK_LABEL, .align = ALIGN_CENTRE), label);
}

void hud_draw_large(Ui *ui, const Outing *outing, float footer)
{
    const RideNumbers *numbers = &outing->readout.numbers;
    char text[WORDS_SIZE], label[WORDS_SIZE];
    bool has_pulse = numbers->heart_rate_bpm > 0;
    draw_corner(ui, 0, footer, INK_TEXT, text_format(text, sizeof text, "%.0f", numbers->power_w),
                "watts");
    draw_corner(ui, 1, footer, has_pulse ? INK_HEART : INK_TEXT,
                text_format(text, sizeof text, "%.0f",
                            has_pulse ? numbers->heart_rate_bpm : numbers->cadence_rpm),
                has_pulse ? "bpm" : "rpm");
    const PlayerMoment *step = outing->view->player ? &outing->view->step : NULL;
    if (step) {
        text_format(text, sizeof text, "%.0f", step->target_w);
        draw_corner(ui, 2, footer, INK_CAUTION, step->target_w > 0 ? text : "–", "target");
        draw_corner(ui, 3, footer, INK_TEXT, words_countdown(text, step->step_left_s),
                    "in this step");
    } else {
        draw_corner(ui, 2, footer, hud_grade_ink(numbers->grade), words_grade(text, numbers->grade),
                    "gradient");
        bool is_close = words_to_go(text, label, numbers, &outing->view->event, ui->units);
        draw_corner(ui, 3, footer, is_close ? INK_YOU : INK_TEXT, text, label);
    }
    hud_draw_banners(ui, outing, HUD_MARGIN + 208);
}
