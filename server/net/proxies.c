#include "server/net/proxies.h"

#include "common/base/text.h"

#include <arpa/inet.h>
#include <string.h>

#define SEPARATORS ", \t"

enum { ITEM_SIZE = 64, IPV6_BITS = 128, IPV4_BITS = 32, IPV4_AT_BYTE = 12 };

/* The number of bits that the address has as it is written, or 0 if it is none. */
static int parse_address(const char *text, struct in6_addr *out)
{
    if (inet_pton(AF_INET6, text, out) == 1)
        return IPV6_BITS;
    *out = (struct in6_addr){.s6_addr = {[10] = 0xFF, 0xFF}};
    return inet_pton(AF_INET, text, out->s6_addr + IPV4_AT_BYTE) == 1 ? IPV4_BITS : 0;
}

static void format_address(const struct in6_addr *address, char *out, size_t size)
{
    if (IN6_IS_ADDR_V4MAPPED(address))
        inet_ntop(AF_INET, address->s6_addr + IPV4_AT_BYTE, out, size);
    else
        inet_ntop(AF_INET6, address, out, size);
}

static bool parse_range(const char *text, size_t length, AddressRange *range)
{
    char item[ITEM_SIZE];
    char *slash = strchr(text_format(item, sizeof item, "%.*s", (int)length, text), '/');
    if (slash)
        *slash = '\0';
    int address_bits = parse_address(item, &range->start);
    int64_t bits = address_bits;
    if (length >= sizeof item || !address_bits || (slash && !text_to_integer(slash + 1, &bits)) ||
        bits < 0 || bits > address_bits)
        return false;
    range->prefix_bits = IPV6_BITS - address_bits + (int)bits;
    return true;
}

bool proxies_parse(Proxies *proxies, const char *list, Error *err)
{
    proxies->count = 0;
    while (*(list += strspn(list, SEPARATORS))) {
        size_t length = strcspn(list, SEPARATORS);
        if (proxies->count == PROXY_RANGES_MAX)
            return error_set(err, ERR_RANGE, "name at most %d addresses and ranges",
                             PROXY_RANGES_MAX);
        if (!parse_range(list, length, &proxies->ranges[proxies->count++]))
            return error_set(err, ERR_MALFORMED,
                             "\"%.*s\" is not an IP address, or a range such as 10.0.0.0/8",
                             (int)length, list);
        list += length;
    }
    return proxies->count > 0 || error_set(err, ERR_MALFORMED, "name at least one address");
}

static bool is_within(const AddressRange *range, const struct in6_addr *address)
{
    int bytes = range->prefix_bits / 8, bits = range->prefix_bits % 8;
    return memcmp(range->start.s6_addr, address->s6_addr, bytes) == 0 &&
           (bits == 0 ||
            (range->start.s6_addr[bytes] ^ address->s6_addr[bytes]) >> (8 - bits) == 0);
}

bool proxies_include(const Proxies *proxies, const char *address)
{
    struct in6_addr parsed;
    if (!parse_address(address, &parsed))
        return false;
    for (int i = 0; i < proxies->count; i++)
        if (is_within(&proxies->ranges[i], &parsed))
            return true;
    return false;
}

/* Some proxies add the port: "192.0.2.1:50000", "[2001:db8::1]:50000". */
static bool parse_hop(const char *text, size_t length, struct in6_addr *out)
{
    char item[ITEM_SIZE];
    if (parse_address(text_format(item, sizeof item, "%.*s", (int)length, text), out))
        return true;
    bool is_bracketed = item[0] == '[';
    item[strcspn(item, is_bracketed ? "]" : ":")] = '\0';
    return parse_address(item + is_bracketed, out);
}

void proxies_find_client(const Proxies *proxies, const char *forwarded_for, char *address,
                         size_t address_size)
{
    const char *start = strchr(forwarded_for, '\0');
    while (proxies_include(proxies, address)) {
        while (start > forwarded_for && strchr(SEPARATORS, start[-1]))
            start--;
        const char *end = start;
        while (start > forwarded_for && !strchr(SEPARATORS, start[-1]))
            start--;
        struct in6_addr hop;
        if (!parse_hop(start, end - start, &hop))
            return;
        format_address(&hop, address, address_size);
    }
}
