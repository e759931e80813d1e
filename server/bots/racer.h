/* The tactics of a bunch racer. */
#pragma once

#include "server/bots/tree.h"

const BtNode *racer_tree(void);
const BtNode *time_triallist_tree(void);
