/* The kinds of racer: what each is built like, and how each likes to race.
 *
 * A usual sprint is 4.4 W/kg plus 2.6 times threshold, and power is also bounded by threshold +
 * reserve / 6 s. Of ten bots, three are rouleurs, two each attackers, sprinters and climbers,
 * and one a wheel-sitter. Within a character, weight varies by up to 8 kg and threshold by up to
 * 8.5%. */
#pragma once

/* These values are in race logs. */
typedef enum {
    CHARACTER_ROULEUR,
    CHARACTER_SPRINTER,
    CHARACTER_CLIMBER,
    CHARACTER_ATTACKER,
    CHARACTER_WHEEL_SITTER,
    CHARACTER_COUNT
} CharacterKind;

typedef struct {
    const char *name;

    /* The body; the last three are shares of what is usual at the field's level. */
    double mass_kg, height_cm;
    double threshold, reserve, sprint;

    /* The temperament */
    double turn_s;       /* a usual turn on the front */
    double attack_gap_s; /* between attacks, roughly; 0 is never */
    double late_attack;  /* the chance of not waiting for the sprint */
    double follows;      /* the chance of going with somebody else's attack */
    double hill_effort;  /* the share of the reserve that a short hill is worth */
    double persistence;  /* the chance of a chase when tired, in the paper's tree */
} Character;

const Character *character_of(CharacterKind kind);
