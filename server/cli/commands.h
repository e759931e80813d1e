/* The commands of paceline-server. Each takes the arguments after its name and returns the
 * exit code. */
#pragma once


int command_course_inspect(int argc, char **argv);
int command_predict(int argc, char **argv);
int command_simulate(int argc, char **argv);
