/* A hidden tab's own timers are slowed to one a second or a minute, but a worker's are not. */
setInterval(() => self.postMessage(0), 10);
