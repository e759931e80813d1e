/* Web Bluetooth. Services and characteristics die with a connection, so each link finds its own. */
import {bytesAt, giveText, program, textAt, turn} from './program.js';

const CONNECTING = 0, UP = 1, LOST = 2;
const ORDER_OPEN = 0, ORDER_DONE = 1, ORDER_REFUSED = 2;
const SUBSCRIBE = 0, READ = 1;
const HAS_BLUETOOTH = 0, IS_INSECURE = 1, LACKS_API = 2, LACKS_ADAPTER = 3;
const UUID_TEXT_SIZE = 37;

/**
 * @typedef {{device: any, connecting?: Promise<any>, link?: Link}} Known
 * @typedef {{known: Known, state: number, characteristics: Map<string, any>, orders: number,
 *   answer: number, packets: [string, Uint8Array][], ending: AbortController}} Link
 */

const bluetooth = /** @type {any} */ (navigator).bluetooth;
/**
 * By name.
 * @type {Map<string, Known>}
 */
const devices = new Map();
/** @type {Map<number, Link>} */
const links = new Map();
/** @type {string[]} */
const choices = [];
let lastHandle = 0, hasAdapter = true, listsEverything = false, isChoosing = false;
/** Several systems fail an operation that overlaps another, even on another device. */
let operations = Promise.resolve();

/** @param {string} uuid short or long; Bluefy gives them short, and in capitals */
const longUuid = uuid => (uuid.length === 4 ? `0000${uuid}-0000-1000-8000-00805f9b34fb` : uuid).toLowerCase();

/** @param {number} list */
const uuidsAt = list => textAt(list).trim().split(' ').map(longUuid);

/**
 * One that shares its name with another in use gets a number.
 * @param {any} device
 */
function remember(device) {
  const own = device.name || `Device ${device.id.slice(0, 6)}`;
  const isTaken = (/** @type {Known | undefined} */ known) => known?.link?.state === UP && known.device.id !== device.id;
  let name = own;
  for (let number = 2; isTaken(devices.get(name)); number++) name = `${own} ${number}`;
  if (devices.get(name)?.device !== device) devices.set(name, {device});
  return name;
}

/** Chromium has no event for one that is plugged in. */
async function awaitAdapter() {
  hasAdapter = await bluetooth?.getAvailability?.().catch(() => true) ?? true;
  if (!hasAdapter) setTimeout(awaitAdapter, 2000);
}

/** Some browsers keep what was chosen on earlier visits, and then no tap is needed. */
export async function load() {
  await awaitAdapter();
  (await bluetooth?.getDevices?.().catch(() => []) ?? []).forEach(remember);
}

/**
 * In its turn. One that never ends holds the others up only for a while.
 * @template T @param {() => Promise<T>} operation
 */
function enqueue(operation) {
  const result = operations.then(operation);
  operations = operations.then(() => new Promise(resolve => {
    setTimeout(resolve, 3000);
    result.then(() => resolve(), () => resolve());
  }));
  return result;
}

/** @param {Link} link @param {number} state */
function enter(link, state) {
  if (link.state !== LOST) link.state = state;
  turn();
}

/**
 * An attempt to connect cannot be called off, so the next link takes over one that is still open.
 * @param {Link} link
 */
async function connect(link) {
  const {known} = link, {device} = known, options = {signal: link.ending.signal};
  known.link = link;
  known.connecting = known.connecting ?? device.gatt.connect().finally(() => {
    known.connecting = undefined;
    if (!known.link) device.gatt.disconnect();
  });
  await known.connecting;
  if (known.link !== link) return;
  device.addEventListener('gattserverdisconnected', () => enter(link, LOST), options);
  const noneFound = (/** @type {Error} */ error) => error.name === 'NotFoundError' ? [] : Promise.reject(error);
  for (const service of await enqueue(() => device.gatt.getPrimaryServices().catch(noneFound)))
    for (const characteristic of await enqueue(() => service.getCharacteristics().catch(noneFound))) {
      const uuid = longUuid(characteristic.uuid);
      link.characteristics.set(uuid, characteristic);
      characteristic.addEventListener('characteristicvaluechanged', () => {
        const {buffer, byteOffset, byteLength} = characteristic.value;
        link.packets.push([uuid, new Uint8Array(buffer, byteOffset, byteLength).slice()]);
        turn();
      }, options);
    }
  enter(link, UP);
}

/**
 * What is read arrives as a change of value.
 * @param {any} characteristic @param {number} verb @param {Uint8Array} bytes
 */
function carryOut(characteristic, verb, bytes) {
  if (verb === SUBSCRIBE) return characteristic.startNotifications();
  if (verb === READ) return characteristic.readValue();
  const write = characteristic.properties.write ? characteristic.writeValueWithResponse
    : characteristic.writeValueWithoutResponse;
  return (write ?? characteristic.writeValue).call(characteristic, bytes);
}

/** @param {number} handle */
function linkOf(handle) {
  const link = links.get(handle);
  if (!link) throw new Error('no such link');
  return link;
}

/**
 * Chromium's own process may hear of the request before the tap that allows it, and then refuses.
 * @param {object} options
 */
function requestDevice(options) {
  return bluetooth.requestDevice(options).catch(async (/** @type {Error} */ error) => {
    if (error.name !== 'SecurityError') throw error;
    await new Promise(resolve => setTimeout(resolve, 200));
    return bluetooth.requestDevice(options);
  });
}

export const host = {
  bluetooth: () => !isSecureContext ? IS_INSECURE : !bluetooth ? LACKS_API
    : hasAdapter ? HAS_BLUETOOTH : LACKS_ADAPTER,
  /**
   * Some trainers announce no service, so after a list that did not have it, the next has everything.
   * @param {number} announced @param {number} used
   */
  open_chooser(announced, used) {
    if (isChoosing) return; /* a second request would close the list */
    isChoosing = true;
    const which = listsEverything ? {acceptAllDevices: true}
      : {filters: uuidsAt(announced).map(service => ({services: [service]}))};
    requestDevice({...which, optionalServices: uuidsAt(used)}).then(
      (/** @type {any} */ device) => {
        choices.push(remember(device));
        listsEverything = false;
      },
      () => {
        listsEverything = !listsEverything;
      }).then(() => {
      isChoosing = false;
    });
  },
  /** @param {number} out @param {number} size */
  take_choice: (out, size) => giveText(choices.shift(), out, size),
  /** @param {number} index @param {number} out @param {number} size */
  known_device: (index, out, size) => giveText([...devices.keys()][index], out, size),
  /** @param {number} name */
  radio_connect(name) {
    /** @type {Link} */
    const link = {known: /** @type {Known} */ (devices.get(textAt(name))), state: CONNECTING,
      characteristics: new Map(), orders: 0, answer: ORDER_DONE, packets: [], ending: new AbortController()};
    links.set(++lastHandle, link);
    connect(link).catch(() => enter(link, LOST));
    return lastHandle;
  },
  /** @param {number} handle */
  radio_disconnect(handle) {
    const link = links.get(handle);
    links.delete(handle);
    link?.ending.abort();
    if (link && link.known.link === link) {
      link.known.link = undefined;
      link.known.device.gatt.disconnect();
    }
  },
  /** @param {number} handle */
  radio_state: handle => linkOf(handle).state,
  /** @param {number} handle @param {number} uuid */
  radio_has: (handle, uuid) => linkOf(handle).characteristics.has(longUuid(textAt(uuid))),
  /** @param {number} handle @param {number} verb @param {number} uuid @param {number} at @param {number} size */
  radio_order(handle, verb, uuid, at, size) {
    const link = linkOf(handle), order = ++link.orders, bytes = bytesAt(at, size);
    const characteristic = link.characteristics.get(longUuid(textAt(uuid)));
    const settle = (/** @type {number} */ answer) => {
      if (order === link.orders) link.answer = answer;
      turn();
    };
    link.answer = ORDER_OPEN;
    enqueue(() => carryOut(characteristic, verb, bytes)).then(() => settle(ORDER_DONE), () => settle(ORDER_REFUSED));
  },
  /** @param {number} handle */
  radio_order_state: handle => linkOf(handle).answer,
  /** @param {number} handle @param {number} uuid @param {number} out @param {number} size */
  radio_packet(handle, uuid, out, size) {
    const [name, bytes] = linkOf(handle).packets.shift() ?? [];
    if (!bytes) return -1;
    giveText(name, uuid, UUID_TEXT_SIZE);
    program.HEAPU8.set(bytes.subarray(0, size), out);
    return Math.min(bytes.length, size);
  },
};
