// The peer for tests/bench/hosting.py: a Colyseus room whose riders move, with our fields and units
// and no physics. Prints its port.
const {Server, Room} = require('@colyseus/core');
const {WebSocketTransport} = require('@colyseus/ws-transport');
const {schema} = require('@colyseus/schema');

const Rider = schema({distance: 'int32', speed: 'uint16', offset: 'int16', effort: 'uint8', cadence: 'uint8', flags: 'uint8'});
const Race = schema({riders: {map: Rider}});

class RaceRoom extends Room {
  onCreate() {
    this.state = new Race();
    this.autoDispose = false;
    this.patchRate = 50;
    this.onMessage('w', (client, watts) => {
      const rider = this.state.riders.get(client.sessionId);
      rider.effort = Math.round(watts / 7.5);
      rider.cadence = 88 + watts % 4;
    });
    this.setSimulationInterval(elapsedMs => this.state.riders.forEach(rider => {
      rider.speed += Math.sign(700 + 12 * rider.effort - rider.speed);
      rider.distance += Math.round(rider.speed * elapsedMs / 1000);
    }), 1000 / 60);
  }

  onJoin(client) {
    const rider = Object.assign(new Rider(), {distance: 0, speed: 1000, offset: 0, effort: 30, cadence: 90, flags: 0});
    this.state.riders.set(client.sessionId, rider);
  }
}

const transport = new WebSocketTransport();
const server = new Server({transport, greet: false});
server.define('race', RaceRoom);
server.listen(0, '127.0.0.1').then(() => console.log(transport.server.address().port));
