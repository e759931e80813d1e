/* What a rider's choices are called. */
#include "client/world/frame.h"

const char *camera_name(CameraKind camera)
{
    static const char *const names[CAMERA_COUNT] = {"Chase", "First person", "Helicopter",
                                                    "Roadside", "Finish line"};
    return names[(unsigned)camera % CAMERA_COUNT];
}

const char *quality_name(Quality quality)
{
    static const char *const names[QUALITY_COUNT] = {"Low", "Standard", "High"};
    return names[(unsigned)quality % QUALITY_COUNT];
}

const char *kit_figure_name(int figure)
{
    static const char *const names[KIT_FIGURE_COUNT] = {"Lean", "Powerful", "Ponytail", "Plait"};
    return names[(unsigned)figure % KIT_FIGURE_COUNT];
}

const char *kit_bike_name(int bike)
{
    static const char *const names[KIT_BIKE_COUNT] = {"Road", "Aero", "Climbing", "Classic"};
    return names[(unsigned)bike % KIT_BIKE_COUNT];
}
