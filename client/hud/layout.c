#include "client/hud/layout.h"

#define GAP 8.0F
#define LOW_HEIGHT 132.0F
#define PROFILE_WIDTH 460.0F

HudLayout hud_layout(const Ui *ui, float head_height, float footer)
{
    float width = ui->overlay->width, right = width - HUD_MARGIN - HUD_SIDE_WIDTH;
    float low = ui->overlay->height - footer - HUD_MARGIN - LOW_HEIGHT;
    HudLayout layout = {
        .head = {(width - HUD_CENTRE_WIDTH) / 2, HUD_MARGIN, HUD_CENTRE_WIDTH, head_height},
        .power = {HUD_MARGIN, HUD_MARGIN},
        .side = {right, HUD_MARGIN, HUD_SIDE_WIDTH, low + LOW_HEIGHT - HUD_MARGIN},
        .profile = {HUD_MARGIN, low, PROFILE_WIDTH, LOW_HEIGHT},
        .effort = {right, low, HUD_SIDE_WIDTH, LOW_HEIGHT},
        .news_top = HUD_MARGIN + head_height + GAP,
    };
    if (!ui_is_upright(ui))
        return layout;
    layout.head = (Box){HUD_MARGIN, HUD_MARGIN / 2, width - 2 * HUD_MARGIN, head_height};
    layout.power.y = layout.side.y = layout.head.y + head_height + GAP;
    layout.side.height = HUD_POWER_HEIGHT;
    layout.profile.width = right - GAP - HUD_MARGIN;
    layout.news_top = layout.side.y + HUD_POWER_HEIGHT + GAP;
    return layout;
}
