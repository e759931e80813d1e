#include "server/net/peers.h"

#include "common/base/clock.h"
#include "common/base/memory.h"
#include "common/base/random.h"
#include "common/base/text.h"
#include "server/net/listener.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    ADDRESS_HASHES = 2048,
    STRANGERS_AN_ADDRESS_MAX = 256,
    PEERS_A_SPARE_DESCRIPTOR = 64,
    CROWD_SOCKETS = 128,
};

struct Peers {
    pthread_mutex_t lock;
    uint64_t salt; /* so that nobody can choose an address that counts as another's */
    int count, count_max, dropped_count;
    int crowd_count; /* the most since a crowd last left */
    Peer *unkept[ADDRESS_HASHES];
};

Peers *peers_create(int count_max)
{
    Peers *peers = memory_zeroed(1, sizeof *peers);
    pthread_mutex_init(&peers->lock, NULL);
    peers->salt = random_fresh_seed();
    peers->count_max = count_max;
    return peers;
}

void peers_destroy(Peers *peers)
{
    if (peers)
        pthread_mutex_destroy(&peers->lock);
    free(peers);
}

/* ---- With the lock held ---- */

static Peer **list_of(Peers *peers, const Peer *peer)
{
    uint64_t hash = peers->salt;
    for (const char *c = peer->address; *c; c++)
        hash = random_mix(hash ^ (uint8_t)*c);
    return &peers->unkept[hash % ADDRESS_HASHES];
}

static void enlist(Peers *peers, Peer *peer)
{
    if (peer->is_kept)
        return;
    peer->link = list_of(peers, peer);
    peer->next = *peer->link;
    if (peer->next)
        peer->next->link = &peer->next;
    *peer->link = peer;
}

static void delist(Peer *peer)
{
    if (peer->is_kept)
        return;
    *peer->link = peer->next;
    if (peer->next)
        peer->next->link = peer->link;
}

static void call_home(Peer *peer)
{
    if (lws_dll2_is_detached(&peer->errand))
        lws_dll2_add_tail(&peer->errand, &peer->home->errands);
    peer->home->doorbell->ring(peer->home->doorbell);
}

static void mark_dropped(Peers *peers, Peer *peer)
{
    peers->dropped_count += !peer->is_dropped;
    peer->is_dropped = true;
}

static Peer *choose_who_makes_way(const Peers *peers)
{
    int crowds[ADDRESS_HASHES] = {0}, of_tier[TIER_COUNT] = {0};
    for (int hash = 0; hash < ADDRESS_HASHES; hash++)
        for (const Peer *peer = peers->unkept[hash]; peer; peer = peer->next) {
            crowds[hash]++;
            of_tier[atomic_load(&peer->tier)]++; /* gcc reads a bare index plainly */
        }
    Peer *chosen = NULL;
    Tier lowest_tier = TIER_COUNT;
    int64_t now_ms = clock_monotonic_ms(), highest_cost = 0;
    for (int hash = 0; hash < ADDRESS_HASHES; hash++)
        for (Peer *peer = peers->unkept[hash]; peer; peer = peer->next) {
            /* Every new socket starts as a visitor, so higher tiers must not fill all the room. */
            Tier tier = peer->tier;
            tier = of_tier[tier] > peers->count / TIER_COUNT ? TIER_VISITOR : tier;
            int64_t idle_ms = peer->is_waiting ? 0 : now_ms - peer->active_ms;
            int64_t cost = (idle_ms + 1) * crowds[hash];
            bool goes_sooner = tier != lowest_tier ? tier < lowest_tier : cost >= highest_cost;
            if (goes_sooner && !peer->is_dropped) {
                chosen = peer;
                lowest_tier = tier;
                highest_cost = cost;
            }
        }
    return chosen;
}

/* False if it is full, and all are kept. */
static bool make_room(Peers *peers)
{
    if (peers->count - peers->dropped_count < peers->count_max)
        return true;
    Peer *chosen = choose_who_makes_way(peers);
    if (chosen) {
        mark_dropped(peers, chosen);
        call_home(chosen);
    }
    return chosen;
}

/* libwebsockets' own ways to close would first wait for the peer to read or to answer. */
static void cut_link(const Peer *peer)
{
    shutdown(peer->descriptor, SHUT_RDWR);
    if (peer->socket)
        lws_callback_on_writable(peer->socket);
}

/* ---- For any thread ---- */

bool peers_can_take_more(Peers *peers)
{
    pthread_mutex_lock(&peers->lock);
    bool can = peers->count <= peers->count_max + peers->count_max / PEERS_A_SPARE_DESCRIPTOR;
    pthread_mutex_unlock(&peers->lock);
    return can;
}

void peers_add(Peers *peers, int descriptor, PeerHome *home)
{
    Peer *peer = memory_zeroed(1, sizeof *peer);
    *peer = (Peer){.home = home, .descriptor = descriptor, .active_ms = clock_monotonic_ms()};
    listener_peer_address(descriptor, peer->address, sizeof peer->address);
    pthread_mutex_lock(&peers->lock);
    bool has_room = make_room(peers);
    if (has_room) {
        enlist(peers, peer);
        home->count++;
        if (++peers->count > peers->crowd_count)
            peers->crowd_count = peers->count;
        call_home(peer);
    }
    pthread_mutex_unlock(&peers->lock);
    if (!has_room) {
        close(descriptor);
        free(peer);
    }
}

bool peers_take_errand(Peers *peers, PeerHome *home, Errand *errand)
{
    *errand = (Errand){0};
    pthread_mutex_lock(&peers->lock);
    while (home->errands.head && !errand->peer) {
        Peer *peer = lws_container_of(home->errands.head, Peer, errand);
        lws_dll2_remove(&peer->errand);
        if (peer->is_dropped)
            cut_link(peer);
        if (!peer->socket)
            *errand = (Errand){ERRAND_ADOPT, peer};
        else if (peer->is_one_too_many && !peer->is_dropped)
            *errand = (Errand){ERRAND_HANG_UP, peer};
    }
    pthread_mutex_unlock(&peers->lock);
    return errand->peer;
}

bool peers_has_a_crowd_left(Peers *peers)
{
    pthread_mutex_lock(&peers->lock);
    bool has_left = peers->crowd_count >= CROWD_SOCKETS && peers->count <= peers->crowd_count / 2;
    if (has_left)
        peers->crowd_count = peers->count;
    pthread_mutex_unlock(&peers->lock);
    return has_left;
}

/* ---- For a peer's own thread ---- */

Peer *peer_of(struct lws *socket)
{
    return lws_get_opaque_user_data(socket);
}

void peers_set_address(Peers *peers, Peer *peer, const char *address)
{
    pthread_mutex_lock(&peers->lock);
    delist(peer);
    text_copy(peer->address, sizeof peer->address, address);
    enlist(peers, peer);
    pthread_mutex_unlock(&peers->lock);
}

void peers_set_kept(Peers *peers, Peer *peer, bool is_kept)
{
    if (peer->is_kept == is_kept)
        return;
    pthread_mutex_lock(&peers->lock);
    delist(peer);
    peer->is_kept = is_kept;
    peer->is_one_too_many = false; /* it may have logged in just as it was chosen */
    enlist(peers, peer);
    pthread_mutex_unlock(&peers->lock);
}

void peers_add_stranger(Peers *peers, Peer *peer)
{
    int count = 0;
    Peer *idlest = NULL;
    pthread_mutex_lock(&peers->lock);
    for (Peer *other = *list_of(peers, peer); other; other = other->next) {
        if (!other->is_stranger || other->is_waiting || other->is_one_too_many ||
            strcmp(other->address, peer->address) != 0)
            continue;
        count++;
        if (!idlest || other->active_ms <= idlest->active_ms)
            idlest = other;
    }
    if (count >= STRANGERS_AN_ADDRESS_MAX) {
        idlest->is_one_too_many = true;
        call_home(idlest);
    }
    peer->is_stranger = true;
    pthread_mutex_unlock(&peers->lock);
}

void peers_drop(Peers *peers, Peer *peer)
{
    pthread_mutex_lock(&peers->lock);
    mark_dropped(peers, peer);
    pthread_mutex_unlock(&peers->lock);
    cut_link(peer);
}

void peers_remove(Peers *peers, Peer *peer)
{
    pthread_mutex_lock(&peers->lock);
    delist(peer);
    lws_dll2_remove(&peer->errand);
    peer->home->count--;
    peers->count--;
    peers->dropped_count -= peer->is_dropped;
    pthread_mutex_unlock(&peers->lock);
    if (peer->socket)
        lws_set_opaque_user_data(peer->socket, NULL);
    free(peer);
}
