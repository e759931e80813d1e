/* The behaviour tree of Ding et al. 2020. */
#pragma once

#include "server/bots/tree.h"

const BtNode *paper_tree(void);
