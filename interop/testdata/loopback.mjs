// The conformance suite listens on every interface, and has no setting for that. It reads its port as soon as
// listen returns, which it cannot once listen is given a host, so the socket is bound beforehand.
import net from "node:net";

const { listen } = net.Server.prototype;
net.Server.prototype.listen = function (port, done) {
  return listen.call(this, net._createServerHandle("127.0.0.1", port, 4), done);
};
