/* From how far away an IP address can be reached. */
#pragma once

typedef enum { SCOPE_MACHINE, SCOPE_NETWORK, SCOPE_INTERNET } IpScope;

/* Of an address or a host name, as text. A name is not looked up. */
IpScope ip_scope(const char *host);
