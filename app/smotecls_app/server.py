"""Starts the page's server: local, quiet, and serving every script itself."""

import ipaddress
import socket
import threading
import time
import webbrowser
from collections.abc import Sequence
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware import Middleware
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from smotecls_app.jobs import ANALYSIS, TRAINING
from smotecls_app.page import report_fault, show_page
from smotecls_app.private import keep_uploads_in_memory
from smotecls_app.routes import routes
from smotecls_app.visits import VISITS
from smotecls_core.errors import InputError
from smotecls_core.tables.limits import MAX_BYTES

_PORTS = range(8501, 8601)
_HEADERS = {
    "Content-Security-Policy": "default-src 'self' blob: data: 'unsafe-inline' 'unsafe-eval'",
    "Referrer-Policy": "same-origin",  # the page's address holds the key to its work
}
_SETTINGS = {
    "server.baseUrlPath": "",
    "server.headless": True,
    "server.enableAgentApi": False,
    "server.fileWatcherType": "none",
    "server.maxUploadSize": MAX_BYTES // 2**20,
    "browser.gatherUsageStats": False,
    "logger.hideWelcomeMessage": True,
    "logger.level": "warning",
    "client.showErrorDetails": "none",
    "client.showErrorLinks": False,
    "client.toolbarMode": "viewer",
    # With torch loaded, a collection after every rerun takes longer than the rerun.
    "runner.postScriptGC": False,
    "theme.light.primaryColor": "#0067a5",
    "theme.dark.primaryColor": "#2b7fc0",
}


class OwnPageOnly:
    """Refuses other sites' requests, and forbids the page to load anything from another host.

    `names` may also stand in the Origin header alone, as they do behind a proxy that rewrites Host.
    Streamlit's own origin check would ask an outside service for this machine's public address.
    """

    def __init__(self, app: ASGIApp, host: str, names: Sequence[str]) -> None:
        self.app = app
        self.names = {*names}
        self.own_names = {"localhost", host.lower(), *names}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        if scope["type"] == "lifespan" or self._allows(Headers(scope=scope)):
            await self.app(scope, receive, send_with_policy)
        elif scope["type"] == "websocket":
            await WebSocketClose(1008)(scope, receive, send)
        else:
            text = "To reach smotecls under this name, start it with --allow-host NAME."
            await PlainTextResponse(text, 403)(scope, receive, send)

    def _allows(self, headers: Headers) -> bool:
        host = headers.get("host", "")
        try:
            origin = urlsplit(headers.get("origin", f"//{host}"))
            if origin.netloc != host and not self.names & {origin.hostname, origin.netloc}:
                return False
            name = urlsplit(f"//{host}").hostname or ""
            # Another site can point its own name at this machine, but not a bare address.
            return bool({name, host} & self.own_names) or ipaddress.ip_address(name) is not None
        except ValueError:
            return False


def serve(host: str, port: int | None, other_names: Sequence[str], open_browser: bool) -> None:
    port = _free_port(host, [port] if port else _PORTS)
    reachable = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    url = f"http://{f'[{reachable}]' if ':' in reachable else reachable}:{port}"
    names = [_host_name(name) for name in other_names]
    keep_uploads_in_memory()
    VISITS.keep_sweeping()
    app = st.App(
        show_page,
        routes=routes(),
        middleware=[Middleware(OwnPageOnly, host=host, names=names)],
        on_script_error=report_fault,
    )
    announce = (reachable, port, url, open_browser)
    threading.Thread(target=_announce, args=announce, daemon=True).start()
    try:
        address = {"server.address": host, "server.port": port}
        app.run(config=_SETTINGS | address | {"server.corsAllowedOrigins": names})
    finally:
        # Python would otherwise wait at exit for a comparison whose workers are gone.
        for lane in (ANALYSIS, TRAINING):
            lane.clear()


def _host_name(given: str) -> str:
    """Users also paste the whole address."""
    return given.lower().rpartition("//")[2].partition("/")[0]


def _free_port(host: str, ports: Sequence[int]) -> int:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for port in ports:
        try:
            socket.create_server((host, port), family=family).close()
        except OSError:
            continue
        return port
    raise InputError(f"Cannot listen on {host}, port {ports[0]}. Choose another --port or --host.")


def _announce(host: str, port: int, url: str, open_browser: bool) -> None:
    while True:
        try:
            socket.create_connection((host, port), timeout=1).close()
            break
        except OSError:
            time.sleep(0.05)
    print(f"smotecls is at {url} (Ctrl-C stops it)", flush=True)
    if open_browser:
        webbrowser.open(url)
