/* Only its own thread may touch a socket. Another thread that wants something done to one leaves
 * a note where both can see it, and rings. */
#pragma once

typedef struct Doorbell Doorbell;

/* Its address also names the thread. Any thread may ring, and ringing never waits. */
struct Doorbell {
    void (*ring)(Doorbell *doorbell);
};
