/* The commands of paceline-server. Each takes the arguments after its name and returns the
 * exit code. */
#pragma once


int command_course_inspect(int argc, char **argv);
