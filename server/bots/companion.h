/* Bots that keep a person company, instead of racing them. */
#pragma once

#include "server/bots/tree.h"

/* Each at its own easy pace. */
const BtNode *tourist_tree(void);
/* Together, at the pace in the contest, and waiting for whoever is dropped. They never tire. */
const BtNode *pacer_tree(void);
