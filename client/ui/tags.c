/* Only a few riders are labelled, and never one label over another, so that a bunch is not lost
 * under them. */
#include "client/ui/tags.h"

#include <math.h>

#define NAME_RANGE_M 22.0F

enum { NAMES_MAX = 3, TAGS_MAX = NAMES_MAX + 1 + BOT_THOUGHTS_MAX, LIFTS_MAX = 4 };

typedef struct {
    Box boxes[TAGS_MAX];
    int count;
} Tags;

/* Above the rider, lifted by its own height up to `lifts` times to find a free place. */
static const Box *place(Ui *ui, Tags *tags, SceneSpot spot, Point size, int lifts)
{
    Point head = {spot.x / ui->overlay->scale, spot.y / ui->overlay->scale};
    for (int lift = 0; lift <= lifts; lift++) {
        Box box = {head.x - size.x / 2, head.y - (size.y + 2) * (lift + 1), size.x, size.y};
        bool clear = true;
        for (int i = 0; i < tags->count; i++)
            clear = clear && !box_overlaps(box, tags->boxes[i]);
        if (!clear)
            continue;
        overlay_line(ui->overlay, (Point){head.x, box.y + box.height}, (Point){head.x, head.y + 8},
                     2, INK_TEXT);
        tags->boxes[tags->count] = box;
        return &tags->boxes[tags->count++];
    }
    return NULL;
}

/* The nearest person in view who is further from the camera than `spot`, which moves to them. */
static const FieldRider *next_person(const Outing *outing, SceneSpot *spot)
{
    const RideView *view = outing->view;
    const FieldRider *nearest = NULL;
    float beyond_m = spot->range_m;
    spot->range_m = NAME_RANGE_M;
    for (int i = 0; i < view->rider_count; i++) {
        const FieldRider *rider = &view->riders[i];
        SceneSpot found;
        if (!rider->bot && (rider != view->you || outing->watching) &&
            scene_locate_rider(outing->scene, rider->number, &found) && found.range_m > beyond_m &&
            found.range_m < spot->range_m) {
            nearest = rider;
            *spot = found;
        }
    }
    return nearest;
}

static void draw_names(Ui *ui, const Outing *outing, Tags *tags)
{
    Type type = TEXT_BOLD(20, INK_TEXT, .align = ALIGN_CENTRE, .max_width = 180);
    SceneSpot spot = {0};
    for (const FieldRider *rider;
         tags->count < NAMES_MAX && (rider = next_person(outing, &spot));) {
        float width = fminf(overlay_text_width(ui->overlay, type, rider->name), type.max_width);
        const Box *box = place(ui, tags, spot, (Point){width + 20, 30}, 0);
        if (!box)
            continue;
        overlay_box(ui->overlay, *box, 15, INK_PANEL);
        overlay_text(ui->overlay, (Point){box->x + box->width / 2, baseline_in(*box, 20)}, type,
                     rider->name);
    }
}

/* All are placed before any is drawn, so that no pointer crosses a label. */
static void draw_thoughts(Ui *ui, const Outing *outing, Tags *tags)
{
    const BotThoughts *thoughts = outing->view->thoughts;
    const Box *boxes[BOT_THOUGHTS_MAX] = {0};
    Type character = TEXT_PLAIN(15, INK_LABEL, .align = ALIGN_CENTRE);
    Type path = TEXT_BOLD(18, INK_TEXT, .align = ALIGN_CENTRE, .max_width = 620);
    for (int i = 0; i < thoughts->count; i++) {
        const BotThought *thought = &thoughts->items[i];
        float width =
            fmaxf(overlay_text_width(ui->overlay, character, thought->character),
                  fminf(overlay_text_width(ui->overlay, path, thought->path), path.max_width));
        SceneSpot spot;
        if (scene_locate_rider(outing->scene, thought->rider, &spot))
            boxes[i] = place(ui, tags, spot, (Point){width + 16, 42}, LIFTS_MAX);
    }
    for (int i = 0; i < thoughts->count; i++) {
        if (!boxes[i])
            continue;
        Point at = {boxes[i]->x + boxes[i]->width / 2, boxes[i]->y + 16};
        overlay_box(ui->overlay, *boxes[i], 8, INK_NIGHT);
        overlay_text(ui->overlay, at, character, thoughts->items[i].character);
        overlay_text(ui->overlay, (Point){at.x, at.y + 19}, path, thoughts->items[i].path);
    }
}

void tags_draw(Ui *ui, const Outing *outing)
{
    Tags tags = {0};
    draw_names(ui, outing, &tags);
    SceneSpot spot;
    const Box *box = scene_locate_rider(outing->scene, GHOST_NUMBER, &spot)
                         ? place(ui, &tags, spot, (Point){112, 30}, 0)
                         : NULL;
    if (box) {
        overlay_box(ui->overlay, *box, 15, INK_TEXT);
        overlay_text(ui->overlay, (Point){box->x + box->width / 2, baseline_in(*box, 20)},
                     TEXT_BOLD(20, INK_NIGHT, .align = ALIGN_CENTRE), "Your best");
    }
    if (outing->shows_thoughts)
        draw_thoughts(ui, outing, &tags);
}
