#include "client/devices/setup.h"

#include "common/base/text.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

bool setup_set_ant_key(SensorSetup *setup, const char *text, Error *err)
{
    char digits[sizeof setup->ant.key] = "";
    size_t count = 0;
    for (const char *at = text; *at; at++) {
        if (at[0] == '0' && (at[1] == 'x' || at[1] == 'X'))
            at++;
        else if (isxdigit((unsigned char)*at) && count < sizeof digits - 1)
            digits[count++] = (char)tolower((unsigned char)*at);
        else if (!strchr(" \t,:-{}", *at))
            count = sizeof digits;
    }
    if (count != 0 && count != sizeof digits - 1)
        return error_set(err, ERR_MALFORMED, "the ANT+ network key is 16 hexadecimal digits");
    memcpy(setup->ant.key, digits, sizeof digits);
    return true;
}

int setup_find(const SensorSetup *setup, const char *source)
{
    for (int i = 0; i < setup->device_count; i++)
        if (strcasecmp(setup->devices[i].source, source) == 0)
            return i;
    return -1;
}

void setup_give_role(SensorSetup *setup, int device, SensorRole role)
{
    for (int i = 0; i < setup->device_count; i++)
        setup->devices[i].roles &= ~ROLE_BIT(role);
    setup->devices[device].roles |= ROLE_BIT(role);
}

bool setup_pair(SensorSetup *setup, const DeviceInfo *device, Error *err)
{
    int index = setup_find(setup, device->source);
    if (index < 0 && setup->device_count == SENSORS_MAX_SOURCES)
        return error_set(err, ERR_RANGE, "%d devices are paired already; forget one first",
                         SENSORS_MAX_SOURCES);
    if (index < 0)
        index = setup->device_count++;
    setup->devices[index] = *device;
    for (SensorRole role = 0; role < SENSOR_ROLE_COUNT; role++)
        if (device->roles & ROLE_BIT(role))
            setup_give_role(setup, index, role);
    return true;
}

SensorRoles setup_suggest_roles(const SensorSetup *setup, SensorRoles offered)
{
    /* Whoever adds a sensor to a trainer wants the sensor's numbers. A trainer fills the rest,
     * and replaces the one before it. */
    SensorRoles trainer = offered & ROLE_BIT(ROLE_RESISTANCE), unfilled = ROLES_ALL;
    for (int i = 0; i < setup->device_count; i++)
        if (!(setup->devices[i].roles & trainer))
            unfilled &= ~setup->devices[i].roles;
    if (trainer || !offered)
        return unfilled;
    return offered & ROLE_BIT(ROLE_POWER) ? offered | unfilled : offered;
}

void setup_take_role(SensorSetup *setup, int device, SensorRole role)
{
    SensorRoles freed = setup->devices[device].roles & ROLE_BIT(role);
    setup->devices[device].roles &= ~freed;
    for (int i = 0; i < setup->device_count; i++)
        if (i != device && (setup->devices[i].roles & ROLE_BIT(ROLE_RESISTANCE)))
            setup->devices[i].roles |= freed;
}

void setup_forget(SensorSetup *setup, int device)
{
    for (SensorRole role = 0; role < SENSOR_ROLE_COUNT; role++)
        setup_take_role(setup, device, role);
    setup->device_count--;
    memmove(&setup->devices[device], &setup->devices[device + 1],
            (setup->device_count - device) * sizeof *setup->devices);
}
