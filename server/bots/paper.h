/* The behaviour tree of Ding et al. 2020.
 *
 * A paper rider has at most 1,300 W, no shelter, and a drag area of 0.2925 m², or 0.184 on a
 * track. Its tree sets the effort, and judges the road by its shape: bends have a radius under
 * 250 m, and a straight is 300 m without one.
 *
 * Several of its equations cannot be used as printed. Each fault is followed by our repair:
 *
 * - The index, made for poultry houses, is always "very poor" at racing speed, and scores very
 *   dry air worse. Here: V is at most 1.5 m/s, H at least 35%, and T at least the bottom of the
 *   parabola, so heat never helps.
 * - Energy restarts from 1 on each frame, and never returns above 0.8. Here: one accumulating
 *   update, reset at each start.
 * - A drink restores a thousandth, and nothing in heat. Here: recovery in 780 s, and a drink
 *   term that heat does not scale.
 * - Force and power stand for each other. Here: force is P / v, limited at a standing start.
 * - A tailwind cannot push, and a stopped rider rolls backwards. Here: signed air speed, the
 *   slope's cosine, and no negative speed.
 * - Noise on each frame averages away, and power chatters at a band's edge. Here: a seeded
 *   factor each second, and a 1 s lag.
 * - Rank has no direction, and waiting no equation. Here: the leader is 1; waiting is for
 *   training.
 * - Centripetal force uses power, though it does no work. Here: a speed limit in bends.
 * - Straights add 20 to 40% of speed, which takes up to 2.7 times the power. Here: 30% more
 *   power, which gives that speed from a corner's.
 * - 55 km/h is both the peak and the riding speed. Here: it is the race's mean.
 * - No one power gives 55 km/h indoors and 38 outdoors. Here: a track effort and drag area.
 * - A sprint is reported, but no node makes one. Here: a sprint node.
 * - One section drinks on low energy, another at water points. Here: both must hold.
 * - No steering, contact, sight, character or geometry. Here: the bunch of server/sim, 30 m of
 *   sight, and our courses. */
#pragma once

#include "server/bots/tree.h"

const BtNode *paper_tree(void);
