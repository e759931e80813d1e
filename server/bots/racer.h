/* The tactics of a bunch racer. */
#pragma once

#include "server/bots/tree.h"

const BtNode *racer_tree(void);
/* The tree of Ding et al. 2020. */
const BtNode *paper_tree(void);
