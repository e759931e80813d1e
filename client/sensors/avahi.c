/* Avahi's D-Bus interface, which needs only the bus code that Bluetooth has already. */
#include "client/sensors/avahi.h"

#include "client/sensors/bus.h"
#include "common/base/clock.h"
#include "common/base/text.h"

#include <arpa/inet.h>
#include <string.h>
#include <strings.h>

#define SERVICE_TYPE "_wahoo-fitness-tnp._tcp"
#define LOCAL ".local"

enum { ANY = -1, IPV4 = 0, RESOLVE_MS = 6000, BROWSE_MS = 10000, SEEK_MS = 1500, WAITING_MAX = 32 };

typedef struct {
    int32_t interface, protocol;
    char name[SENSORS_NAME_SIZE], domain[SENSORS_NAME_SIZE];
} Announcement;

typedef struct {
    Announcement
        waiting[WAITING_MAX]; /* to be resolved, which a signal's handler cannot wait for */
    int count;
} Browser;

static BusMethod server_method(const char *member)
{
    return (BusMethod){"/", "org.freedesktop.Avahi.Server", member, RESOLVE_MS};
}

static Bus bus_to_avahi(Halt halt)
{
    Bus bus = {.service = "org.freedesktop.Avahi", .halt = halt};
    bus_open(&bus);
    return bus;
}

/* `out` lasts until the next call. */
static bool resolve_host(Bus *bus, const char *host, const char **out)
{
    return bus_call(bus, server_method("ResolveHostName"), "iisiu", ANY, ANY, host, IPV4, 0) &&
           sd_bus_message_read(bus->reply, "iisis", NULL, NULL, NULL, NULL, out) > 0;
}

bool avahi_resolve(Halt halt, const char *host, char out[SOURCE_PLACE_SIZE], Error *cause)
{
    size_t length = strlen(text_copy(out, SOURCE_PLACE_SIZE, host));
    if (length < sizeof LOCAL || strcasecmp(out + length - strlen(LOCAL), LOCAL) != 0)
        return true;
    Bus bus = bus_to_avahi(halt);
    const char *address;
    bool is_known = resolve_host(&bus, host, &address);
    if (is_known)
        text_copy(out, SOURCE_PLACE_SIZE, address);
    bool may_go_on = is_known || (bus_lacks_service(&bus) && !halt_is_due(halt));
    bus_close(&bus);
    return may_go_on ||
           error_set(cause, ERR_NOT_FOUND, "it is not on this network (check its power and Wi-Fi)");
}

static int on_announcement(sd_bus_message *signal, void *context, sd_bus_error *unused)
{
    (void)unused;
    Browser *browser = context;
    Announcement item;
    const char *name, *type, *domain;
    if (browser->count == WAITING_MAX ||
        sd_bus_message_read(signal, "iisss", &item.interface, &item.protocol, &name, &type,
                            &domain) <= 0 ||
        strcmp(type, SERVICE_TYPE) != 0)
        return 0;
    text_copy(item.name, sizeof item.name, name);
    text_copy(item.domain, sizeof item.domain, domain);
    browser->waiting[browser->count++] = item;
    return 0;
}

static void note_trainer(Bus *bus, Announcement item, Finds *finds)
{
    const char *host, *address;
    uint16_t port;
    if (!bus_call(bus, server_method("ResolveService"), "iisssiu", item.interface, item.protocol,
                  item.name, SERVICE_TYPE, item.domain, IPV4, 0) ||
        sd_bus_message_read(bus->reply, "iissssisq", NULL, NULL, NULL, NULL, NULL, &host, NULL,
                            &address, &port) <= 0)
        return;
    Source by_name = {.kind = SOURCE_DIRCON, .port = port}, by_address = by_name;
    text_copy(by_name.place, sizeof by_name.place, host);
    text_copy(by_address.place, sizeof by_address.place, address);
    /* The name is the one to remember: tomorrow the address may be another trainer's. */
    bool has_name = resolve_host(bus, by_name.place, &address);
    Find find = {.device.roles = channels_roles(channels_of_service(uuid_parse("1826"))),
                 .signal_pct = -1};
    source_format(find.device.source, has_name ? &by_name : &by_address);
    text_copy_clean(find.device.name, sizeof find.device.name, item.name);
    if (!halt_is_due(bus->halt))
        finds_note(finds, &find);
}

/* It ends after a while, since a browser does not learn that Avahi has been restarted. */
void avahi_scan(Finds *finds, Halt halt, Error *cause)
{
    Browser browser = {0};
    Bus bus = bus_to_avahi(halt);
    bus_watch(&bus, "org.freedesktop.Avahi.ServiceBrowser", "ItemNew", on_announcement, &browser);
    if (bus_call(&bus, server_method("ServiceBrowserNew"), "iissu", ANY, ANY, SERVICE_TYPE, "",
                 0)) {
        finds_set_trouble(finds, RADIO_NETWORK, NULL);
        int64_t until_ms = clock_monotonic_ms() + BROWSE_MS;
        while (clock_monotonic_ms() < until_ms && bus_listen(&bus))
            if (browser.count > 0)
                note_trainer(&bus, browser.waiting[--browser.count], finds);
    } else {
        error_set(cause, ERR_UNSUPPORTED,
                  "Avahi is not running, so trainers on the network cannot be found; install "
                  "avahi-daemon, or type the trainer's address");
    }
    bus_close(&bus);
}

typedef struct {
    Halt halt;
    int64_t until_ms;
} Deadline;

static bool has_passed(void *argument)
{
    const Deadline *deadline = argument;
    return halt_is_due(deadline->halt) || clock_monotonic_ms() >= deadline->until_ms;
}

/* It browses, since a trainer need not answer a look-up by address. */
bool avahi_find_host(Halt halt, const Source *trainer, char out[SOURCE_PLACE_SIZE])
{
    if (inet_pton(AF_INET, trainer->place, &(struct in_addr){0}) != 1)
        return false;
    Deadline deadline = {halt, clock_monotonic_ms() + SEEK_MS};
    Finds *finds = finds_create();
    FindList list;
    avahi_scan(finds, (Halt){has_passed, &deadline}, NULL);
    finds_list(finds, &list);
    finds_destroy(finds);
    for (int i = 0; i < list.count; i++) {
        Source found;
        char address[SOURCE_PLACE_SIZE];
        if (source_parse(list.items[i].device.source, &found, NULL) &&
            found.port == trainer->port && !source_equals(&found, trainer) &&
            avahi_resolve(halt, found.place, address, NULL) &&
            strcmp(address, trainer->place) == 0) {
            text_copy(out, SOURCE_PLACE_SIZE, found.place);
            return true;
        }
    }
    return false;
}
