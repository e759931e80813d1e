#include "client/hud/chat_panel.h"

#include "client/toolkit/words.h"
#include "common/base/maths.h"
#include "common/base/text.h"

enum { SHOWN_MS = 14000, LINES_SHOWN = 4, IDLE_MS = 8000 };

void chat_draw_lines(Ui *ui, const Chat *chat)
{
    char text[NAME_SIZE + WORDS_SIZE];
    float bottom = ui->overlay->height - 200;
    for (const ChatLine *line = chat->lines; line < chat->lines + LINES_SHOWN; line++) {
        if (!line->heard_ms || ui->now_ms - line->heard_ms > SHOWN_MS)
            break;
        TextStyle type = TEXT_BOLD(24, line->name[0] ? INK_TEXT : INK_CAUTION, .max_width = 440);
        if (line->name[0])
            text_format(text, sizeof text, ISOLATED ": " ISOLATED, line->name, line->text);
        else
            words_problem(text, line->text, NULL);
        float height = 10 + 32.0F * (float)overlay_paragraph_lines(ui->overlay, type, 4, text);
        Box box = {HUD_MARGIN, bottom - height,
                   lesser(overlay_text_width(ui->overlay, type, text), type.max_width) + 28,
                   height};
        if (box.y < 320)
            break;
        overlay_box(ui->overlay, box, CORNER, INK_PANEL);
        overlay_paragraph(ui->overlay, (Point){box.x + 14, box.y + 29}, type, 4, text);
        bottom -= height + 4;
    }
}

static void say(ChatPanel *panel, Ride *ride, const char *text)
{
    if (text[0])
        ride_say(ride, text);
    text_field_set(&panel->field, "");
    panel->is_open = false;
}

void chat_panel_take_keys(ChatPanel *panel, Ui *ui, Ride *ride, bool may_type)
{
    if (ui->input.key || ui->input.text || ui->input.click)
        panel->touched_ms = ui->now_ms;
    if (!panel->is_open && ui_key(ui, KEY_ENTER)) {
        panel->is_open = true;
        ui->focus = 0;
    }
    for (int i = 0; i < PHRASE_COUNT && !(panel->is_open && may_type); i++)
        if (ui_key(ui, '1' + i))
            say(panel, ride, PHRASES[i]);
    /* During a race it closes by itself when idle, so that it does not hide the road. */
    if (panel->is_open &&
        (ui_key(ui, KEY_ESCAPE) || (!may_type && ui->now_ms - panel->touched_ms > IDLE_MS)))
        panel->is_open = false;
}

void chat_panel_draw(ChatPanel *panel, Ui *ui, Ride *ride, bool may_type)
{
    char text[TEXT_FIELD_SIZE];
    if (!panel->is_open)
        return;
    float height = 20 + 58.0F * (PHRASE_COUNT / 2.0F + (float)may_type);
    Box box = {ui->overlay->width / 2 - 420, ui->overlay->height - 60 - height, 840, height};
    Box row = {box.x + 12, box.y + 12, box.width - 24, 54};
    ui_caption(ui, "Chat");
    overlay_box(ui->overlay, box, CORNER, INK_NIGHT);
    if (may_type) {
        if (ui_field(ui, row, (FieldStyle){"Say", "Type, and press Enter"}, &panel->field) &&
            ui_key(ui, KEY_ENTER))
            say(panel, ride, text_field_trimmed(&panel->field, text));
        row.y += 58;
    }
    for (int i = 0; i < PHRASE_COUNT; i++) {
        int column = i / (PHRASE_COUNT / 2);
        Box cell = {row.x + (float)column * (row.width + 6) / 2,
                    row.y + 58.0F * (float)(i % (PHRASE_COUNT / 2)), (row.width - 6) / 2,
                    row.height};
        text_format(text, sizeof text, "%d  %s", i + 1, PHRASES[i]);
        if (ui_button(ui, cell, may_type ? PHRASES[i] : text, NULL))
            say(panel, ride, PHRASES[i]);
    }
}
