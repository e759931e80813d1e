#pragma once

#define PACELINE_VERSION "0.1.0"
