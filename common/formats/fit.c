/* FIT's integer types and checksum. */
#include "common/formats/fit.h"

FitInteger fit_integer_type(int type)
{
    switch (type) {
    case FIT_ENUM:
    case FIT_U8:
        return (FitInteger){1, 0, UINT8_MAX - 1, UINT8_MAX};
    case FIT_U16:
        return (FitInteger){2, 0, UINT16_MAX - 1, UINT16_MAX};
    case FIT_U32:
        return (FitInteger){4, 0, UINT32_MAX - 1, UINT32_MAX};
    case FIT_S8:
        return (FitInteger){1, INT8_MIN, INT8_MAX - 1, INT8_MAX};
    case FIT_S16:
        return (FitInteger){2, INT16_MIN, INT16_MAX - 1, INT16_MAX};
    case FIT_S32:
        return (FitInteger){4, INT32_MIN, INT32_MAX - 1, INT32_MAX};
    case FIT_U8Z:
        return (FitInteger){1, 1, UINT8_MAX, 0};
    case FIT_U16Z:
        return (FitInteger){2, 1, UINT16_MAX, 0};
    case FIT_U32Z:
        return (FitInteger){4, 1, UINT32_MAX, 0};
    default:
        return (FitInteger){0};
    }
}

uint16_t fit_crc(const uint8_t *data, size_t size)
{
    uint16_t crc = 0;
    for (size_t i = 0; i < size; i++) {
        crc ^= data[i];
        for (int bit = 0; bit < 8; bit++)
            crc = crc & 1 ? (crc >> 1) ^ 0xA001 : crc >> 1;
    }
    return crc;
}
