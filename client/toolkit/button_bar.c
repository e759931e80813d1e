/* Back is always at the left end and Enter at the right, so that a thumb learns where they are. */
#include "client/toolkit/button_bar.h"

#include "common/base/maths.h"

#include <math.h>

#define GAP 8.0F
#define HEIGHT_LEAST 80.0F
#define WIDTH_LEAST 112.0F
#define WIDTH_MOST 260.0F
#define THUMB_HEIGHT 116.0F
#define INK_BUTTON 0x303E60E6U

static float button_height(const Ui *ui)
{
    return fmaxf(HEIGHT_LEAST, ui_least_target(ui));
}

float button_bar_height(const Ui *ui)
{
    return button_height(ui) + 2 * GAP;
}

float button_bar_thumb_row_height(const Ui *ui)
{
    return ui_is_upright(ui) ? THUMB_HEIGHT + GAP : 0;
}

static int count_in(const Ui *ui, ButtonPlace place)
{
    int count = 0;
    for (int i = 0; i < ui->button_count; i++)
        count += ui->buttons[i].place == place;
    return count;
}

bool button_bar_has_thumbs(const Ui *ui)
{
    return count_in(ui, BUTTON_LEFT) > 0;
}

/* From the edges inwards. Returns what they leave of the bottom row. */
static Box place_thumbs(const Ui *ui, Box row, BarLayout *layout)
{
    int count = count_in(ui, BUTTON_LEFT) + count_in(ui, BUTTON_RIGHT);
    bool has_own_row = ui_is_upright(ui);
    float rises[] = {[BUTTON_LEFT] = ui->thumb_rise, [BUTTON_RIGHT] = ui->thumb_rise};
    Box left =
        has_own_row ? (Box){row.x, row.y - GAP - THUMB_HEIGHT, row.width, THUMB_HEIGHT} : row;
    float pitch = fminf((has_own_row ? WIDTH_MOST : BUTTON_THUMB_WIDTH) + GAP,
                        (row.width + GAP) * (has_own_row ? 1 : 0.5F) / fmaxf((float)count, 1));
    for (int i = 0; i < ui->button_count; i++) {
        ButtonPlace place = ui->buttons[i].place;
        if (place != BUTTON_LEFT && place != BUTTON_RIGHT)
            continue;
        layout->boxes[i] = (Box){place == BUTTON_LEFT ? left.x : left.x + left.width - pitch + GAP,
                                 left.y - rises[place], pitch - GAP, left.height + rises[place]};
        rises[place] = 0;
        left.x += place == BUTTON_LEFT ? pitch : 0;
        left.width -= pitch;
    }
    return has_own_row ? row : left;
}

static Box cut_left(Box *row, float width)
{
    Box cut = {row->x, row->y, width, row->height};
    row->x += width + GAP;
    row->width -= width + GAP;
    return cut;
}

static Box cut_right(Box *row, float width)
{
    row->width -= width + GAP;
    return (Box){row->x + row->width + GAP, row->y, width, row->height};
}

BarLayout button_bar_layout(const Ui *ui)
{
    BarLayout layout = {0};
    float height = button_height(ui), icon = height + GAP;
    Box row = place_thumbs(
        ui, (Box){GAP, ui->overlay->height - GAP - height, ui->overlay->width - 2 * GAP, height},
        &layout);
    int kept = count_in(ui, BUTTON_KEPT), count = kept + count_in(ui, BUTTON_BAR);
    float room = row.width + GAP - icon * (float)count_in(ui, BUTTON_ICON);
    bool has_more = count_in(ui, BUTTON_MORE) > 0 || (float)count * (WIDTH_LEAST + GAP) > room;
    room -= has_more ? icon : 0;
    count = clamp_int((int)(room / (WIDTH_LEAST + GAP)), kept, count);
    float width = fminf(WIDTH_MOST, room / fmaxf((float)count, 1) - GAP);
    for (int i = 0; i < ui->button_count; i++) {
        const BarButton *button = &ui->buttons[i];
        if (button->place == BUTTON_KEPT && button->key == KEY_ESCAPE)
            layout.boxes[i] = cut_left(&row, width);
        else if (button->place == BUTTON_KEPT && button->key == KEY_ENTER)
            layout.boxes[i] = cut_right(&row, width);
    }
    if (has_more)
        layout.more = cut_right(&row, height);
    for (int i = 0, spare = count - kept; i < ui->button_count; i++) {
        ButtonPlace place = ui->buttons[i].place;
        if (place == BUTTON_ICON)
            layout.boxes[i] = cut_right(&row, height);
        else if (!layout.boxes[i].width &&
                 (place == BUTTON_KEPT || (place == BUTTON_BAR && spare-- > 0)))
            layout.boxes[i] = cut_left(&row, width);
    }
    return layout;
}

static void draw_label(Ui *ui, Box box, const char *label, Ink ink)
{
    TextStyle type = TEXT_BOLD(26, ink, .align = ALIGN_CENTRE, .max_width = box.width - 12);
    if (overlay_text_width(ui->overlay, type, label) > type.max_width)
        type.size = 22;
    int lines = overlay_paragraph_lines(ui->overlay, type, 2, label);
    overlay_paragraph(
        ui->overlay,
        (Point){box.x + box.width / 2, baseline_in(box, type.size) - (lines > 1 ? 15 : 0)}, type, 2,
        label);
}

static void draw_full_screen_icon(Ui *ui, Box box)
{
    for (int corner = 0; corner < 4; corner++) {
        Point way = {corner & 1 ? 1 : -1, corner & 2 ? 1 : -1};
        Point tip = {box.x + box.width / 2 + 17 * way.x, box.y + box.height / 2 + 17 * way.y};
        overlay_line(ui->overlay, tip, (Point){tip.x - 10 * way.x, tip.y}, 4, INK_TEXT);
        overlay_line(ui->overlay, tip, (Point){tip.x, tip.y - 10 * way.y}, 4, INK_TEXT);
    }
}

static void draw_button(Ui *ui, Box box, const BarButton *button)
{
    bool is_lit =
        box_contains(box, ui->pointer) || (button->is_held && ui_is_held(ui, button->key));
    bool is_main = button->key == KEY_ENTER && !button_bar_has_thumbs(ui);
    Ink ink = is_lit || is_main ? INK_NIGHT : INK_TEXT;
    float middle = box.x + box.width / 2;
    overlay_box(ui->overlay, box, CORNER, is_lit ? INK_LABEL : is_main ? INK_YOU : INK_BUTTON);
    if (button->place == BUTTON_ICON) {
        draw_full_screen_icon(ui, box);
    } else if (button->sign) {
        overlay_text(ui->overlay, (Point){middle, baseline_in(box, 52) - 18},
                     TEXT_BOLD(52, ink, .align = ALIGN_CENTRE), button->sign);
        overlay_text(ui->overlay, (Point){middle, baseline_in(box, 24) + 22},
                     TEXT_BOLD(24, ink, .align = ALIGN_CENTRE, .max_width = box.width - 4),
                     button->label);
    } else {
        draw_label(ui, box, button->label, ink);
    }
}

/* The gaps between the buttons belong to them, as do the screen's edges. */
static bool run_button(Ui *ui, Box box, const BarButton *button)
{
    Box reach = {box.x - GAP / 2, box.y - GAP / 2, box.width + GAP, box.height + 1.5F * GAP};
    Finger *finger = &ui->finger;
    draw_button(ui, box, button);
    if (button->is_held && ui->held_key == button->key && finger->is_down &&
        !box_contains(box_inset(box, -ui->fingertip / 2), finger->at))
        ui->held_key = 0;
    if (!(ui->input.click || (ui->input.press && button->is_held)) ||
        !box_contains(reach, ui->pointer))
        return false;
    finger->is_spent = true;
    ui->input = (UiInput){0};
    ui->next.key = button->key;
    return true;
}

bool button_bar_run(Ui *ui)
{
    BarLayout layout = button_bar_layout(ui);
    for (int i = ui->button_count - 1; i >= 0; i--)
        if (layout.boxes[i].width > 0)
            run_button(ui, layout.boxes[i], &ui->buttons[i]);
    return layout.more.width > 0 && run_button(ui, layout.more, &(BarButton){.label = "More"});
}

bool button_bar_run_more(Ui *ui)
{
    BarLayout layout = button_bar_layout(ui);
    int columns = ui_is_upright(ui) ? 2 : 4, cell = 0;
    bool is_tapped = ui->input.click;
    Point pitch = {(ui->overlay->width - GAP) / (float)columns, button_height(ui) + 3 * GAP};
    float bottom = ui->overlay->height - button_bar_height(ui);
    ui_caption(ui, "More");
    overlay_box(ui->overlay, (Box){0, 0, ui->overlay->width, ui->overlay->height}, 0,
                ink_faded(INK_NIGHT, 0.55F));
    for (int i = 0; i < ui->button_count; i++) {
        if (layout.boxes[i].width > 0 || ui->buttons[i].place == BUTTON_NONE)
            continue;
        int column = columns - 1 - cell % columns, row = 1 + cell / columns;
        run_button(ui,
                   (Box){GAP + pitch.x * (float)column, bottom - pitch.y * (float)row,
                         pitch.x - GAP, pitch.y - GAP},
                   &ui->buttons[i]);
        cell++;
    }
    draw_button(ui, (Box){GAP, bottom + GAP, ui->overlay->width - 2 * GAP, button_height(ui)},
                &(BarButton){.label = "Close"});
    return !is_tapped;
}
