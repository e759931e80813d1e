/* The client's commands. Each takes the arguments after its name, and returns the exit code. */
#pragma once

int command_train(int argc, char **argv);
int command_race(int argc, char **argv);
int command_register(int argc, char **argv);
int command_login(int argc, char **argv);
int command_logout(int argc, char **argv);
int command_logins(int argc, char **argv);
int command_events(int argc, char **argv);
int command_results(int argc, char **argv);
