#include "server/net/peers.h"

#include "common/base/clock.h"
#include "common/base/memory.h"
#include "common/base/random.h"
#include "common/base/text.h"
#include "server/net/listener.h"

#include <stdlib.h>
#include <sys/socket.h>

enum { ADDRESS_HASHES = 8192 };

void peers_set_address(const Peers *peers, Peer *peer, const char *address)
{
    uint64_t hash = peers->salt;
    for (const char *c = text_copy(peer->address, sizeof peer->address, address); *c; c++)
        hash = random_mix(hash ^ (uint8_t)*c);
    peer->address_hash = hash % ADDRESS_HASHES;
}

void peers_add(Peers *peers, struct lws *socket)
{
    Peer *peer = memory_zeroed(1, sizeof *peer);
    *peer = (Peer){peers->first, &peers->first, socket, .active_ms = clock_monotonic_ms()};
    if (peer->next)
        peer->next->link = &peer->next;
    peers->first = peer;
    peers->count++;
    char address[PEER_ADDRESS_SIZE];
    listener_peer_address(lws_get_socket_fd(socket), address, sizeof address);
    peers_set_address(peers, peer, address);
    lws_set_opaque_user_data(socket, peer);
}

Peer *peer_of(struct lws *socket)
{
    return lws_get_opaque_user_data(socket);
}

/* libwebsockets' own ways to close would first wait for the peer to read or to answer. */
void peers_drop(Peers *peers, Peer *peer)
{
    peers->dropped_count += !peer->is_dropped;
    peer->is_dropped = true;
    shutdown(lws_get_socket_fd(peer->socket), SHUT_RDWR);
    lws_callback_on_writable(peer->socket);
}

bool peers_make_room(Peers *peers)
{
    uint16_t crowds[ADDRESS_HASHES] = {0};
    int of_tier[TIER_COUNT] = {0};
    for (const Peer *peer = peers->first; peer; peer = peer->next) {
        crowds[peer->address_hash] += !peer->is_kept;
        of_tier[peer->tier] += !peer->is_kept;
    }
    Peer *chosen = NULL;
    Tier lowest_tier = TIER_COUNT;
    int64_t now_ms = clock_monotonic_ms(), highest_cost = 0;
    for (Peer *peer = peers->first; peer; peer = peer->next) {
        /* Every new socket starts as a visitor, so higher tiers must not fill all of the room. */
        Tier tier = of_tier[peer->tier] > peers->count / TIER_COUNT ? TIER_VISITOR : peer->tier;
        int64_t idle_ms = peer->is_waiting ? 0 : now_ms - peer->active_ms;
        int64_t cost = (idle_ms + 1) * crowds[peer->address_hash];
        bool goes_sooner = tier != lowest_tier ? tier < lowest_tier : cost >= highest_cost;
        if (goes_sooner && !peer->is_kept && !peer->is_dropped) {
            chosen = peer;
            lowest_tier = tier;
            highest_cost = cost;
        }
    }
    if (chosen)
        peers_drop(peers, chosen);
    return chosen;
}

void peers_remove(Peers *peers, Peer *peer)
{
    *peer->link = peer->next;
    if (peer->next)
        peer->next->link = peer->link;
    peers->count--;
    peers->dropped_count -= peer->is_dropped;
    lws_set_opaque_user_data(peer->socket, NULL);
    free(peer);
}
