/* A state's bytes differ from build to build, so there are no seeds of them. The input is a format,
 * then changes to a state of that format: u16 share of the way through, and a byte. */
#include "server/race/race_state.h"
#include "tests/fuzz/fuzz.h"
#include "tests/support/busy_race.h"

#include <zlib.h>

enum { SAVED_TURN = 100 };

static Buffer saved_state(RaceFormat format)
{
    Buffer log = {0}, bytes = {0};
    RebuiltRace race = busy_race_create(format, 1, BUSY_RIDERS);
    for (int turn = 0; turn < SAVED_TURN; turn++)
        busy_race_turn(&race, turn, &log);
    race_state_write(&bytes, &race);
    rebuilt_race_free(&race);
    buffer_free(&log);
    return bytes;
}

static bool is_read(const uint8_t *bytes, size_t size)
{
    RebuiltRace race;
    bool is_race = race_state_read(bytes, size, &race, NULL);
    REQUIRE(is_race == (race.race != NULL));
    rebuilt_race_free(&race);
    return is_race;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    is_read(data, size);
    Reader in = reader_over(data, size);
    Buffer bytes = saved_state(read_u8(&in) % FORMAT_COUNT);
    size_t checked = bytes.size - sizeof(uint32_t);
    uLong checksum = crc32_z(0, bytes.data, checked);
    while (reader_remaining(&in) >= 3) {
        size_t at = read_u16(&in) * checked / (UINT16_MAX + 1);
        bytes.data[at] = read_u8(&in);
    }
    uLong mended = crc32_z(0, bytes.data, checked);
    REQUIRE(mended == checksum || !is_read(bytes.data, bytes.size));
    bytes.size = checked;
    write_u32(&bytes, (uint32_t)mended);
    is_read(bytes.data, bytes.size);
    buffer_free(&bytes);
    return 0;
}
