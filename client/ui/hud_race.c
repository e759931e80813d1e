/* The parts of the HUD that are about the others: who is near, and the groups on the road. */
#include "client/ui/hud.h"

#include "client/ui/words.h"
#include "common/base/text.h"

#include <math.h>

void hud_draw_standings(Ui *ui, const Outing *outing)
{
    const float head = 76, row_height = 42;
    const Readout *readout = &outing->readout;
    const RideView *view = outing->view;
    char text[WORDS_SIZE], field[WORDS_SIZE];
    Box panel = {ui->overlay->width - HUD_MARGIN - HUD_SIDE_WIDTH, HUD_MARGIN, HUD_SIDE_WIDTH,
                 head + readout->nearby_count * row_height + 12};
    float left = panel.x + HUD_PADDING, right = panel.x + panel.width - HUD_PADDING;
    int position = readout->numbers.position;
    overlay_box(ui->overlay, panel, CORNER, INK_PANEL);
    text_format(field, sizeof field, " / %d", SDL_max(view->rider_count, position));
    float width = overlay_text(ui->overlay, (Point){left, panel.y + 60}, TEXT_DIGITS(58, INK_TEXT),
                               position > 0 ? text_format(text, sizeof text, "%d", position) : "–");
    overlay_text(ui->overlay, (Point){left + width, panel.y + 60}, TEXT_PLAIN(30, INK_LABEL),
                 field);

    for (int i = 0; i < readout->nearby_count; i++) {
        const NearbyRider *rider = &readout->nearby[i];
        Box row = {panel.x, panel.y + head + i * row_height, panel.width, row_height};
        Point at = {left, baseline_in(row, 28)};
        if (rider->you) {
            overlay_box(ui->overlay, row, 0, INK_YOU);
            ui_rider_name(ui, at, TEXT_BOLD(28, INK_NIGHT, .max_width = right - left),
                          outing->watching ? rider->name : "You", rider->bot);
            continue;
        }
        float gap_width = overlay_text(ui->overlay, (Point){right, at.y},
                                       TEXT_DIGITS(26, INK_TEXT, .align = ALIGN_RIGHT),
                                       words_gap(text, rider->gap_s));
        Type type = TEXT_BOLD(28, rider->bot ? INK_LABEL : INK_TEXT,
                              .max_width = right - left - fmaxf(gap_width, 60) - 6);
        ui_rider_name(ui, at, type, rider->name, rider->bot);
    }
}

static const char *name_group(char text[WORDS_SIZE], const RoadGroup *group)
{
    if (group->has_finished)
        return text_format(text, WORDS_SIZE, "%d home", group->size);
    return words_count(text, group->size, group->leads && !group->has_you ? "leader" : "rider");
}

/* The front of the race is on the left. Each group is its size, over its gap to yours. */
float hud_draw_groups(Ui *ui, const Readout *readout, float top)
{
    const float pitch = 108, height = 66;
    char text[WORDS_SIZE];
    if (readout->group_count < 2)
        return top;
    float left = (ui->overlay->width - (float)readout->group_count * pitch + 6) / 2;
    for (int i = 0; i < readout->group_count; i++) {
        const RoadGroup *group = &readout->groups[i];
        Box box = {left + (float)i * pitch, top, pitch - 6, height};
        Ink ink = group->has_you ? INK_NIGHT : INK_TEXT;
        float middle = box.x + box.width / 2;
        overlay_box(ui->overlay, box, CORNER, group->has_you ? INK_YOU : INK_PANEL);
        overlay_text(
            ui->overlay, (Point){middle, top + 30}, TEXT_DIGITS(26, ink, .align = ALIGN_CENTRE),
            group->has_you ? (group->leads ? "Lead" : "Here") : words_gap(text, group->gap_s));
        overlay_text(ui->overlay, (Point){middle, top + 55},
                     TEXT_PLAIN(20, group->has_you ? ink : INK_LABEL, .align = ALIGN_CENTRE,
                                .max_width = box.width - 4),
                     name_group(text, group));
    }
    return top + height + 8;
}
