/* Menus are laid out on the smallest canvas and centred on the real one. */
#include "client/toolkit/page.h"

#include "client/toolkit/words.h"
#include "common/base/maths.h"

#define MARGIN 64.0F
#define BODY_TOP 140.0F
#define ROW_WIDTH 640.0F
#define ROW_HEIGHT 66.0F
#define ROW_GAP 8.0F

enum { ROWS_SHOWN = 6 };

static Box body_box(const Ui *ui)
{
    return (Box){(ui->overlay->width - OVERLAY_WIDTH) / 2 + MARGIN,
                 (ui->overlay->height - OVERLAY_HEIGHT) / 2 + BODY_TOP, OVERLAY_WIDTH - 2 * MARGIN,
                 ROWS_SHOWN * (ROW_HEIGHT + ROW_GAP) - ROW_GAP};
}

static Box message_box(const Ui *ui)
{
    Box body = body_box(ui);
    return (Box){body.x, body.y + body.height + 12, body.width, 64};
}

Box page_begin(Ui *ui, const char *title, const char *subtitle)
{
    Box body = body_box(ui);
    overlay_text(ui->overlay, (Point){body.x, body.y - 62},
                 TEXT_BOLD(46, INK_TEXT, .max_width = body.width), title);
    if (subtitle)
        overlay_text(ui->overlay, (Point){body.x, body.y - 26},
                     TEXT_PLAIN(22, INK_LABEL, .max_width = body.width), subtitle);
    ui->hint_pen = (Point){body.x, body.y + body.height + 108};
    return body;
}

Box page_row(Box body, int index)
{
    return (Box){body.x, body.y + index * (ROW_HEIGHT + ROW_GAP), ROW_WIDTH, ROW_HEIGHT};
}

void page_scroll(Ui *ui, Box body, int count, int *first)
{
    ui->focus = clamp_int(ui->focus + ui->input.wheel, 0, count - 1);
    *first = clamp_int(*first, ui->focus - ROWS_SHOWN + 1, ui->focus);
    *first = count > ROWS_SHOWN ? clamp_int(*first, 0, count - ROWS_SHOWN) : 0;
    ui_scrollbar(ui, (Box){body.x, body.y, ROW_WIDTH - 3, body.height}, *first, ROWS_SHOWN, count);
}

Box page_list_row(Box body, int index, int first)
{
    bool is_shown = index >= first && index < first + ROWS_SHOWN;
    return is_shown ? page_row(body, index - first)
                    : (Box){0, -4 * ROW_HEIGHT, ROW_WIDTH, ROW_HEIGHT};
}

Box page_card(Ui *ui, Box body)
{
    Box card = {body.x + ROW_WIDTH + 24, body.y, body.width - ROW_WIDTH - 24, body.height};
    overlay_box(ui->overlay, card, CORNER, INK_PANEL);
    overlay_outline(ui->overlay, card, CORNER, 1, INK_TRACK);
    return box_inset(card, 28);
}

void page_note(Ui *ui, const char *text)
{
    Box box = message_box(ui);
    overlay_paragraph(ui->overlay, (Point){box.x, box.y + 26},
                      TEXT_PLAIN(20, INK_LABEL, .max_width = box.width), 2, text);
}

void page_progress(Ui *ui, const char *text)
{
    Box box = message_box(ui);
    ui_caption(ui, text);
    ui_spinner(ui, (Point){box.x + 16, box.y + box.height / 2}, 12);
    overlay_text(ui->overlay, (Point){box.x + 46, baseline_in(box, 22)},
                 TEXT_PLAIN(22, INK_TEXT, .max_width = box.width - 46), text);
}

void page_problem(Ui *ui, const Error *err, const char *advice)
{
    if (err->code == ERR_NONE)
        return;
    char sentence[WORDS_SIZE];
    ui_caption(ui, words_problem(sentence, err->message, advice));
    Box box = message_box(ui);
    Point sign = {box.x + 32, box.y + box.height / 2};
    overlay_box(ui->overlay, box, CORNER, 0x55222EFF);
    overlay_circle(ui->overlay, sign, 14, 0, INK_DANGER);
    overlay_text(ui->overlay, (Point){sign.x, sign.y + 7},
                 TEXT_BOLD(20, INK_NIGHT, .align = ALIGN_CENTRE), "!");
    TextStyle type = TEXT_PLAIN(20, INK_TEXT, .max_width = box.width - 80);
    bool wraps = overlay_text_width(ui->overlay, type, sentence) > type.max_width;
    overlay_paragraph(ui->overlay, (Point){box.x + 60, baseline_in(box, 20) - (wraps ? 14 : 0)},
                      type, 2, sentence);
}

void page_empty(Ui *ui, Box body, const char *heading, const char *text)
{
    Point at = {body.x + body.width / 2, body.y + body.height / 2 - 30};
    overlay_text(ui->overlay, at, TEXT_BOLD(34, INK_TEXT, .align = ALIGN_CENTRE), heading);
    overlay_paragraph(ui->overlay, (Point){at.x, at.y + 44},
                      TEXT_PLAIN(22, INK_LABEL, .align = ALIGN_CENTRE, .max_width = 720), 3, text);
}

void page_fact(Ui *ui, Point at, float width, const char *label, const char *value)
{
    overlay_text(ui->overlay, at, TEXT_PLAIN(18, INK_FAINT, .max_width = width), label);
    overlay_text(ui->overlay, (Point){at.x, at.y + 34}, TEXT_BOLD(28, INK_TEXT, .max_width = width),
                 value);
}
