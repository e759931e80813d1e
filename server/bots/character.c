/* To add a character, add its row here. */
#include "server/bots/character.h"

/* clang-format off */
static const Character CHARACTERS[CHARACTER_COUNT] = {
    /*                                           kg  cm   W/kg  W'    sprint turn attack late  follows hill  persists */
    [CHARACTER_ROULEUR]      = {"rouleur",      79, 185, 1.00, 0.92, 0.92,  36,  900,   0.35, 0.25,   0.35, 0.5},
    [CHARACTER_SPRINTER]     = {"sprinter",     78, 180, 0.93, 1.12, 1.14,  20,  0,     0,    0.10,   0.25, 0.4},
    [CHARACTER_CLIMBER]      = {"climber",      59, 170, 1.10, 0.92, 0.92,  26,  1200,  0.25, 0.20,   0.65, 0.6},
    [CHARACTER_ATTACKER]     = {"attacker",     69, 176, 1.01, 1.08, 1.00,  28,  300,   0.50, 0.45,   0.50, 0.8},
    [CHARACTER_WHEEL_SITTER] = {"wheel-sitter", 70, 175, 0.92, 0.96, 1.02,  12,  0,     0.10, 0.30,   0.20, 0.2},
};
/* clang-format on */

const Character *character_of(CharacterKind kind)
{
    return &CHARACTERS[kind];
}
