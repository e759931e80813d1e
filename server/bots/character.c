#include "server/bots/character.h"

const char *character_name(Character character)
{
    static const char *const names[CHARACTER_COUNT] = {"rouleur", "sprinter", "climber", "attacker",
                                                       "wheel-sitter"};
    return names[character];
}
