#include "client/screens/pairing.h"

#include "common/base/text.h"

bool pairing_add(App *app, DeviceInfo device, Error *err)
{
    SensorSetup setup = app->before_newcomer = app->equipment;
    device.roles = setup_suggest_roles(&setup, device.roles);
    if (!setup_pair(&setup, &device, err) || !screen_store_equipment(app, &setup, err))
        return false;
    text_copy(app->newcomer, sizeof app->newcomer, device.source);
    return true;
}

void pairing_update(App *app)
{
    DeviceInfo device;
    DeviceStatus status;
    /* Nothing is wrong with a trainer that only waits to be picked, and a button says so. */
    if (pairing_awaited(app, ROLE_BIT(ROLE_POWER)))
        app->shown_ride.sensors_status.needs_attention = false;
    if (radio_take_choice(&device) && setup_find(&app->equipment, device.source) < 0)
        pairing_add(app, device, &app->trouble);
    if (!app->newcomer[0] || !sensors_device(app->sensors, app->newcomer, &status) ||
        !status.offers)
        return;
    SensorSetup setup = app->before_newcomer;
    device = app->equipment.devices[setup_find(&app->equipment, app->newcomer)];
    device.roles = setup_suggest_roles(&setup, status.offers);
    text_copy(device.name, sizeof device.name, status.name);
    app->newcomer[0] = '\0';
    if (setup_pair(&setup, &device, &app->trouble))
        screen_store_equipment(app, &setup, &app->trouble);
}

const DeviceInfo *pairing_awaited(App *app, SensorRoles roles)
{
    const DeviceInfo *awaited = NULL;
    for (const DeviceInfo *device = app->equipment.devices;
         device < app->equipment.devices + app->equipment.device_count; device++)
        if ((device->roles & roles) && radio_awaits_choice(device->source) &&
            sensors_device(app->sensors, device->source, &(DeviceStatus){0}) &&
            (!awaited || (device->roles & ROLE_BIT(ROLE_POWER))))
            awaited = device;
    return awaited;
}

/* The rider may have picked the wrong device, and Chromium forgets one that has been away for
 * three minutes, until it is in the list again. */
static bool needs_another_pick(const App *app)
{
    const SensorsStatus *status = &app->shown_ride.sensors_status;
    SensorRoles roles = 0;
    for (int i = 0; i < app->equipment.device_count; i++)
        roles |= app->equipment.devices[i].roles;
    return radio_chooser(NULL) == CHOOSER_READY && status->needs_attention &&
           (status->state == SENSORS_LOST || !(roles & ROLE_BIT(ROLE_POWER)));
}

void pairing_offer_choice(App *app, SensorRoles roles)
{
    Ui *ui = &app->ui;
    const DeviceInfo *device = pairing_awaited(app, roles);
    char text[WORDS_SIZE];
    bool lacks_trainer = needs_another_pick(app);
    if (!(device || lacks_trainer) || app->shown_ride.chat.is_open)
        return;
    Box box = {ui->overlay->width / 2 - 280, ui->overlay->height / 2 + 64, 560, 100};
    text_format(text, sizeof text, "Connect " ISOLATED,
                lacks_trainer ? "your trainer" : device->name);
    if (!lacks_trainer && (device->roles & ROLE_BIT(ROLE_POWER)))
        ui_caption(ui, text);
    bool is_chosen = ui_row(ui, box, false) || ui_key(ui, 'k');
    overlay_box(ui->overlay, box, CORNER, INK_YOU);
    overlay_text(ui->overlay, (Point){box.x + box.width / 2, baseline_in(box, 36)},
                 TEXT_BOLD(36, INK_NIGHT, .align = ALIGN_CENTRE, .max_width = box.width - 40),
                 text);
    ui_hidden_hint(ui, 'k', 0, "Connect a device");
    if (is_chosen)
        radio_open_chooser();
}
