/* The site's page, with what a chat shows when a race's link is pasted into it. */
#pragma once

#include "common/base/shared_bytes.h"
#include "proto/convert.h"

/* With no race, it is the page as it is. Gives one hold. */
SharedBytes *link_preview_page(const Wire__Live *race);
