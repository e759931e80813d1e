#include "client/hud/layout.h"

#include "client/toolkit/button_bar.h"

#include <math.h>

#define GAP 8.0F
#define THUMB_RISE 140.0F
#define LOW_HEIGHT 84.0F
#define EFFORT_HEIGHT 54.0F
#define PROFILE_WIDTH 364.0F
#define SIDEWAYS_WIDTH 1480.0F

/* A phone on its side has a low bar and width to spare, so the outermost buttons stand up beside
 * the low panels. */
float hud_make_room_for_buttons(Ui *ui)
{
    if (ui->overlay->width >= SIDEWAYS_WIDTH)
        ui->thumb_rise = THUMB_RISE;
    return button_bar_height(ui) + button_bar_thumb_row_height(ui) - HUD_MARGIN;
}

HudLayout hud_layout(const Ui *ui, float head_height, float footer)
{
    float width = ui->overlay->width, right = width - HUD_MARGIN - HUD_SIDE_WIDTH;
    float low = ui->overlay->height - footer - HUD_MARGIN - LOW_HEIGHT;
    HudLayout layout = {
        .head = {(width - HUD_CENTRE_WIDTH) / 2, HUD_MARGIN, HUD_CENTRE_WIDTH, head_height},
        .power = {HUD_MARGIN, HUD_MARGIN},
        .side = {right, HUD_MARGIN, HUD_SIDE_WIDTH, low + LOW_HEIGHT - HUD_MARGIN},
        .profile = {HUD_MARGIN, low, PROFILE_WIDTH, LOW_HEIGHT},
        .effort = {right, low + LOW_HEIGHT - EFFORT_HEIGHT, HUD_SIDE_WIDTH, EFFORT_HEIGHT},
        .news_top = HUD_MARGIN + head_height + GAP,
    };
    if (ui->thumb_rise > 0) {
        float inset = BUTTON_THUMB_WIDTH + 2 * GAP - HUD_MARGIN;
        layout.profile.x += inset;
        layout.effort.x -= inset;
        layout.side.height -= ui->thumb_rise;
    }
    if (!ui_is_upright(ui))
        return layout;
    layout.head = (Box){HUD_MARGIN, HUD_MARGIN / 2, width - 2 * HUD_MARGIN, head_height};
    layout.power.y = layout.side.y = layout.head.y + head_height + GAP;
    layout.side.height = HUD_POWER_HEIGHT;
    layout.profile.width = right - GAP - HUD_MARGIN;
    layout.news_top = layout.side.y + HUD_POWER_HEIGHT + GAP;
    return layout;
}

Box hud_intent_box(const Ui *ui, Box effort)
{
    float height = fmaxf(HUD_SITUATION_HEIGHT, ui_least_target(ui)) + HUD_SITUATION_HEIGHT;
    float width = fmaxf(effort.width, 4 * ui_least_target(ui));
    float top =
        effort.y - (ui_is_upright(ui) ? LOW_HEIGHT - EFFORT_HEIGHT : 0); /* or the profile's */
    return (Box){effort.x + effort.width - width, top - 4 - height, width, height};
}
