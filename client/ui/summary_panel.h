/* One ride's figures and charts, for the ride just ended and for past ones alike. */
#pragma once

#include "client/store/summary.h"
#include "client/ui/widgets.h"

/* Fills a page's body. */
void summary_panel_draw(Ui *ui, Box body, const RideSummary *summary);
/* Offers the key that shows the stored rides in the desktop's file manager. */
void summary_folder_key(Ui *ui, const char *fit_path, Error *err);
