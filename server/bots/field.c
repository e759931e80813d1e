/* Bots' bodies and names. */
#include "server/bots/field.h"

#include "common/base/memory.h"
#include "common/base/random.h"
#include "common/base/text.h"

/* Keys of random streams; those below 65,536 belong to the riders of a race. */
enum { NAME_STREAM = 1 << 16, CHARACTER_STREAM, BODY_STREAMS = 1 << 17 };

static const char *const GIVEN_NAMES[] = {
    "Ada",  "Bruno", "Cleo", "Dario",  "Edda",  "Fritz", "Greta", "Hugo",  "Ines",  "Jonas",
    "Kaja", "Lasse", "Mina", "Nico",   "Odile", "Pavel", "Quinn", "Rosa",  "Sami",  "Tove",
    "Ugo",  "Vera",  "Wim",  "Ximena", "Yuki",  "Zeno",  "Amara", "Bao",   "Chidi", "Dev",
    "Elif", "Farid", "Gwen", "Hana",   "Ivo",   "Juno",  "Kofi",  "Leila", "Mateo", "Noor",
};

static const char *const SURNAMES[] = {
    "Sprocket",    "Crankset",  "Freewheel", "Chainring", "Headset",   "Derailleur", "Tubular",
    "Clincher",    "Seatpost",  "Dropout",   "Cassette",  "Bidon",     "Musette",    "Toeclip",
    "Chainstay",   "Downtube",  "Barplug",   "Freehub",   "Lockring",  "Mudguard",   "Rimtape",
    "Valvecap",    "Spokekey",  "Brakepad",  "Crankarm",  "Toptube",   "Bartape",    "Thruaxle",
    "Jockeywheel", "Innertube", "Pannier",   "Kickstand", "Handlebar", "Quicklink",  "Saddlebag",
    "Trackpump",   "Wheelset",  "Tyrelever", "Gearcable", "Hubshell",
};

enum { NAME_COUNT = COUNT_OF(GIVEN_NAMES) };
_Static_assert(COUNT_OF(SURNAMES) == NAME_COUNT, "field_name pairs two lists of one length");

/* From -1 to 1, and most often near 0. */
static double draw_spread(Random *random)
{
    double first = random_unit(random);
    return first - random_unit(random);
}

static CharacterKind character_at(uint64_t seed, int index)
{
    static const CharacterKind mix[] = {
        CHARACTER_ROULEUR, CHARACTER_ATTACKER,     CHARACTER_SPRINTER, CHARACTER_CLIMBER,
        CHARACTER_ROULEUR, CHARACTER_WHEEL_SITTER, CHARACTER_ATTACKER, CHARACTER_SPRINTER,
        CHARACTER_CLIMBER, CHARACTER_ROULEUR,
    };
    Random random = random_stream(seed, CHARACTER_STREAM);
    return mix[(random_next(&random) % COUNT_OF(mix) + (unsigned)index) % COUNT_OF(mix)];
}

FieldBot field_bot(uint64_t seed, int index, double threshold_wkg)
{
    CharacterKind kind = character_at(seed, index);
    const Character *character = character_of(kind);
    Random random = random_stream(seed, BODY_STREAMS + (uint64_t)index);
    double size = draw_spread(&random);
    double build = draw_spread(&random);
    double form = draw_spread(&random);
    double punch = 1 + 0.06 * draw_spread(&random);
    double mass_kg = character->mass_kg + 6 * size + 2 * build;
    Body usual = {mass_kg, character->height_cm + 8 * size, threshold_wkg * mass_kg};
    Body body = usual;
    body.ftp_w *= character->threshold * (1 + 0.085 * form);
    return (FieldBot){kind, body, punch * character->reserve * body_reserve_j(&usual),
                      punch * character->sprint * body_sprint_w(&usual)};
}

void field_name(uint64_t seed, int index, char name[NAME_SIZE])
{
    Random random = random_stream(seed, NAME_STREAM);
    unsigned first_given = (unsigned)random_below(&random, NAME_COUNT);
    unsigned first_surname = (unsigned)random_below(&random, NAME_COUNT);
    /* Strides that share no factor with the count visit every name before any comes again. */
    unsigned turn = (unsigned)index % NAME_COUNT, round = (unsigned)index / NAME_COUNT;
    const char *given = GIVEN_NAMES[(first_given + 11 * turn) % NAME_COUNT];
    const char *surname = SURNAMES[(first_surname + 7 * turn + round) % NAME_COUNT];
    if (round < NAME_COUNT)
        text_format(name, NAME_SIZE, "%s %s", given, surname);
    else
        text_format(name, NAME_SIZE, "%s %s %u", given, surname, 1 + round / NAME_COUNT);
}
