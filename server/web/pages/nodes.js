/* A cluster's machines, for its admin. */
import {act, ask} from './api.js';
import {chip, counted} from './figures.js';
import {button, isAgreed} from './forms.js';
import {card, link, node} from './view.js';

/** @typedef {{name: string, riders: number, races: number[], race_riders: number, hub: boolean, draining: boolean, silent: boolean, fault: string}} Machine */

/** @param {import('./site.js').Visit} visit @returns {Promise<Machine[]>} none on a server with no cluster */
export async function readNodes(visit) {
  const {nodes} = await ask('list_nodes');
  visit.isMoving = nodes.length > 0;
  return nodes;
}

/** @param {Machine} machine */
function drainButton({name}) {
  return button('Drain', async () => {
    const cost = 'Its races pause for a countdown and go on elsewhere, and its riders reconnect. It then stops, until it is started again on its machine.';
    if (!await isAgreed(`Drain ${name}?`, cost, `Drain ${name}`)) return undefined;
    await act('drain_node', {name});
    return `${name} is handing over its races.`;
  }, {of: name});
}

/** @param {Machine} machine */
function silentRow({name}) {
  return node('div.row', [
    node('div.what', [name, chip('Silent', '.bad'), node('small', ['It has stopped answering. The others take over its races.'])]),
    button('Forget', async () => {
      await act('drain_node', {name});
      return `${name} is listed again if it comes back.`;
    }, {of: name})], {key: name});
}

/** @param {Machine} machine */
function nodeRow(machine) {
  const {name, riders, races, race_riders: racing, hub, draining, fault} = machine;
  return node('div.row', [
    node('div.what', [name, fault ? chip('Fault', '.bad') : draining ? chip('Draining', '.bad') : chip('Well', '.good'),
      node('small', [`${riders} connected · `, races.length ? [`${counted(racing, 'rider')} in `,
        races.map((id, i) => [i ? ', ' : '', link(`race/${id}`, `race ${id}`)])] : 'no races']),
      Boolean(fault) && node('small', [fault])]),
    !hub && !draining && drainButton(machine)], {key: name});
}

/** @param {Machine[]} nodes */
export const nodesCard = nodes => nodes.length > 0 && card('Nodes', nodes.map(machine => machine.silent ? silentRow(machine) : nodeRow(machine)));
