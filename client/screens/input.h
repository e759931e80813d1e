/* Keyboard, mouse, gamepad and fingers all become passes of the top screen. */
#pragma once

#include "client/screens/screen.h"

void input_take(App *app, const DisplayInput *input);
