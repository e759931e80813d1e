/* The commands of paceline-server. Each takes the arguments after its name and returns the
 * exit code. */
#pragma once

