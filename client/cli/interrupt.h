/* Ctrl-C as a flag, for commands that must end in good order. */
#pragma once

#include <stdatomic.h>

/* The flag that a signal raises, once interrupt_catch has been called. */
const atomic_bool *interrupt_flag(void);
/* Returns the same flag. A second signal of one kind ends the program at once. */
const atomic_bool *interrupt_catch(void);
