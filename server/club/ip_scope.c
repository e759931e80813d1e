#include "server/club/ip_scope.h"

#include <arpa/inet.h>
#include <stdbool.h>
#include <string.h>
#include <strings.h>

static IpScope scope_of_v4(uint32_t bits)
{
    bool is_private = bits >> 24 == 10 || bits >> 20 == 0xAC1 || bits >> 16 == 0xC0A8;
    bool is_link_local = bits >> 16 == 0xA9FE, is_shared = bits >> 22 == 0x191; /* 100.64/10 */
    return bits >> 24 == 127                          ? SCOPE_MACHINE
           : is_private || is_link_local || is_shared ? SCOPE_NETWORK
                                                      : SCOPE_INTERNET;
}

IpScope ip_scope(const char *host)
{
    struct in_addr v4;
    struct in6_addr v6;
    if (inet_pton(AF_INET, host, &v4) == 1)
        return scope_of_v4(ntohl(v4.s_addr));
    if (inet_pton(AF_INET6, host, &v6) == 1)
        return IN6_IS_ADDR_V4MAPPED(&v6)   ? scope_of_v4(ntohl(v6.s6_addr32[3]))
               : IN6_IS_ADDR_LOOPBACK(&v6) ? SCOPE_MACHINE
               : IN6_IS_ADDR_LINKLOCAL(&v6) || v6.s6_addr[0] >> 1 == 0x7E ? SCOPE_NETWORK
                                                                          : SCOPE_INTERNET;
    const char *ending = strrchr(host, '.');
    return strcasecmp(host, "localhost") == 0             ? SCOPE_MACHINE
           : !ending || strcasecmp(ending, ".local") == 0 ? SCOPE_NETWORK
                                                          : SCOPE_INTERNET;
}
