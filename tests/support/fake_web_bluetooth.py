"""Simulated devices in reach of Chromium's own Bluetooth emulation.

The emulation cannot send a notification, so a script in the page delivers those, as the event that
Chromium would fire on the characteristic that has been subscribed to.
"""
import base64
import contextlib
import json
import threading
from typing import Optional

from devtools import DevToolsError
from fake_edge import FakeEdge
from simulated_device import Refused, SimulatedDevice, standard
from tab import Tab

EMULATION = "BluetoothEmulation."
SUBSCRIPTION_DESCRIPTOR, FAILED = standard(0x2902), 14
PROPERTIES = {"write-without-response": "writeWithoutResponse"}
NOTIFIER = """
if (window.BluetoothRemoteGATTCharacteristic) {
  const subscribed = new Map(), {prototype} = BluetoothRemoteGATTCharacteristic;
  const start = prototype.startNotifications;
  const uuidOf = Object.getOwnPropertyDescriptor(prototype, 'uuid').get;
  prototype.startNotifications = function () {
    subscribed.set(`${this.service.device.name} ${uuidOf.call(this)}`, this);
    return start.call(this);
  };
  window.notify = (name, uuid, bytes) => {
    const target = subscribed.get(`${name} ${uuid}`);
    if (!target) return;
    Object.defineProperty(target, 'value', {value: new DataView(new Uint8Array(bytes).buffer),
                                            configurable: true});
    target.dispatchEvent(new Event('characteristicvaluechanged'));
    delete target.value;
  };
}"""
SHORT_UUIDS = """{
  const {prototype} = BluetoothRemoteGATTCharacteristic;
  const {get} = Object.getOwnPropertyDescriptor(prototype, 'uuid');
  Object.defineProperty(prototype, 'uuid', {get() {
    return get.call(this).replace(/^0000(....)-0000-1000-8000-00805f9b34fb$/, '$1').toUpperCase();
  }});
}"""


class FakeWebBluetooth(FakeEdge):
    """When the browser's list opens, the rider picks the device named `wanted`, with two taps."""

    def __init__(self, tab: Tab) -> None:
        self.tab, self.chromium = tab, tab.chromium
        self.wanted: Optional[str] = None
        self._devices: dict[str, SimulatedDevice] = {}
        self._connected: set[str] = set()
        self._characteristics: dict[str, tuple[SimulatedDevice, str]] = {}
        self._answered: set[str] = set()
        self._lock = threading.RLock()
        self._send("enable", state="powered-on", leSupported=True)
        # The emulated adapter lasts only as long as some page has asked for it.
        keeper = Tab(self.chromium, tab.site)
        keeper.open("health")
        keeper.wait_until("navigator.bluetooth?.getAvailability()")
        tab.show()
        self.chromium.listen(EMULATION + "gattOperationReceived", self._connect)
        self.chromium.listen(EMULATION + "characteristicOperationReceived", self._operate)
        tab.listen("DeviceAccess.deviceRequestPrompted", self._pick)
        tab.send("DeviceAccess.enable")
        tab.send("Page.addScriptToEvaluateOnNewDocument", source=NOTIFIER)
        self.start()

    def spell_as_bluefy(self) -> None:
        self.tab.send("Page.addScriptToEvaluateOnNewDocument", source=SHORT_UUIDS)

    def _send(self, method: str, **params: object) -> dict:
        return self.chromium.send(EMULATION + method, **params)

    def add(self, device: SimulatedDevice) -> SimulatedDevice:
        address = f"F4:12:9A:03:5C:{len(self._devices):02X}"
        self._send("simulatePreconnectedPeripheral", address=address, name=device.name,
                   manufacturerData=[], knownServiceUuids=list(device.services()))
        self._add_services(address, device)
        with self._lock:
            self._devices[address] = device
        return device

    def _add_services(self, address: str, device: SimulatedDevice) -> None:
        """The emulation forgets them with each link that drops."""
        for service, characteristics in device.services().items():
            service_id = self._send("addService", address=address, serviceUuid=service)["serviceId"]
            for uuid, flags in characteristics.items():
                added = self._send("addCharacteristic", serviceId=service_id,
                                   characteristicUuid=uuid,
                                   properties={PROPERTIES.get(flag, flag): True for flag in flags})
                self._characteristics[added["characteristicId"]] = device, uuid
                if {"notify", "indicate"} & set(flags):
                    self._send("addDescriptor", descriptorUuid=SUBSCRIPTION_DESCRIPTOR, **added)

    def _pick(self, prompt: dict) -> None:
        for device in prompt["devices"]:
            is_wanted = self._devices[device["id"]].name == self.wanted
            if is_wanted and prompt["id"] not in self._answered:
                self._answered.add(prompt["id"])
                self.tab.taps += 2
                self.tab.send("DeviceAccess.selectPrompt", id=prompt["id"], deviceId=device["id"])

    def _connect(self, event: dict) -> None:
        device, accepts = self._devices[event["address"]], True
        if event["type"] == "connection":
            with self._lock, device.lock:
                device.disconnect()  # the emulation does not say when a page lets go
                if accepts := device.connect():
                    self._connected.add(event["address"])
        self._send("simulateGATTOperationResponse", code=0 if accepts else FAILED, **event)

    def _operate(self, event: dict) -> None:
        device, uuid = self._characteristics[event["characteristicId"]]
        answer: dict = {"code": 0}
        with device.lock:
            try:
                if event["type"] == "read":
                    answer["data"] = base64.b64encode(device.read(uuid)).decode()
                elif event["type"] == "write":
                    device.write(uuid, base64.b64decode(event["data"]))
                elif event["type"] == "subscribe-to-notifications":
                    device.subscribe(uuid)
            except Refused:
                answer = {"code": FAILED}
        self._send("simulateCharacteristicOperationResponse", type=event["type"],
                   characteristicId=event["characteristicId"], **answer)

    def notify(self, device: SimulatedDevice, uuid: str, value: bytes) -> None:
        self.chromium.post("Runtime.evaluate", self.tab.session,
                           expression=f"notify(...{json.dumps([device.name, uuid, list(value)])})")

    def step(self) -> None:
        with self._lock, contextlib.suppress(DevToolsError, OSError):
            for address in list(self._connected):
                device = self._devices[address]
                with device.lock:
                    is_linked, packets = device.linked, device.poll()
                for uuid, value in packets:
                    self.notify(device, uuid, value)
                if not is_linked:
                    self._connected.remove(address)
                    self._send("simulateGATTDisconnection", address=address)
                    self._add_services(address, device)
