/* The kinds of bot. A character is one row of data: a build, legs and a temperament. */
#pragma once

/* These values are in race logs. */
typedef enum {
    CHARACTER_ROULEUR,
    CHARACTER_SPRINTER,
    CHARACTER_CLIMBER,
    CHARACTER_ATTACKER,
    CHARACTER_WHEEL_SITTER,
    CHARACTER_COUNT
} Character;

const char *character_name(Character character);
