/* How threads share a core. From Linux 6.12, one that wakes goes first if its slice is shorter than
 * what the running one has left. Otherwise it may wait 4 ms, for the kernel's next tick. */
#pragma once

enum { SLICE_SHORT_US = 100, SLICE_LONG_US = 10000 };

/* For the calling thread. It needs no privilege, and older kernels ignore it. */
void thread_ask_for_slice(int slice_us);
