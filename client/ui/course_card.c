#include "client/ui/course_card.h"

#include "client/ui/page.h"
#include "client/ui/profile.h"
#include "client/ui/words.h"
#include "common/base/maths.h"
#include "common/base/text.h"

ListedCourse course_card_reversed(const ListedCourse *course)
{
    ListedCourse reversed = *course;
    int last = course->profile_count - 1;
    for (int i = 0; i <= last; i++)
        reversed.profile_m[i] = course->profile_m[last - i];
    if (!course->loop && last > 0)
        reversed.ascent_m =
            greater(0, course->ascent_m + course->profile_m[0] - course->profile_m[last]);
    return reversed;
}

void course_card_draw(Ui *ui, Box card, const ListedCourse *course, int laps)
{
    char text[WORDS_SIZE], length[WORDS_SIZE];
    float half = card.width / 2;
    Profile profile =
        profile_of_heights(course->profile_m, course->profile_count, course->length_m);
    overlay_text(ui->overlay, (Point){card.x, card.y + 26},
                 TEXT_BOLD(34, INK_TEXT, .max_width = card.width), words_title(text, course->name));
    text_format(text, sizeof text, course->loop ? "A loop of %s" : "%s from start to finish",
                words_distance(length, course->length_m, ui->units));
    overlay_text(ui->overlay, (Point){card.x, card.y + 58}, TEXT_PLAIN(20, INK_LABEL), text);
    profile_draw(ui->overlay, (Box){card.x, card.y + 84, card.width, 130}, &profile, -1);
    page_fact(ui, (Point){card.x, card.y + 262}, half, laps ? "Distance" : "One lap",
              words_distance(text, (laps ? laps : 1) * course->length_m, ui->units));
    page_fact(ui, (Point){card.x + half, card.y + 262}, half,
              laps ? "Climbing" : "Climbing in a lap",
              text_format(text, sizeof text, "%.0f %s",
                          (laps ? laps : 1) * course->ascent_m * ui->units->rise.per_metric,
                          ui->units->rise.name));
}
