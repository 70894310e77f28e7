"""A proxy on loopback that rewrites Host, as nginx does by default, and whose line can be cut."""

import re
import socket
import threading
from contextlib import suppress


class Proxy:
    def __init__(self, upstream_port):
        self.is_cut = False
        self._upstream = ("127.0.0.1", upstream_port)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._sockets = []
        self.port = self._listener.getsockname()[1]
        threading.Thread(target=self._accept, daemon=True).start()

    def cut(self):
        self.is_cut = True
        _hang_up(*self._sockets)

    def close(self):
        _hang_up(self._listener, *self._sockets)
        for connection in (self._listener, *self._sockets):
            connection.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                self._sockets.append(client)
                if self.is_cut or not self._connect(client):
                    _hang_up(client)

    def _connect(self, client):
        try:
            server = socket.create_connection(self._upstream)
        except OSError:
            return False
        self._sockets.append(server)
        for ends in ((client, server), (server, client)):
            threading.Thread(target=self._relay, args=ends, daemon=True).start()
        return True

    def _relay(self, source, sink):
        host = "\r\nHost: {}:{}".format(*self._upstream).encode()
        with suppress(OSError):
            while data := source.recv(65536):
                sink.sendall(re.sub(rb"\r\nHost: [^\r]*", host, data))
        _hang_up(source, sink)


def _hang_up(*connections):
    for connection in connections:
        with suppress(OSError):
            connection.shutdown(socket.SHUT_RDWR)
