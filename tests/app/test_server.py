import asyncio

import pytest
from starlette.responses import PlainTextResponse

from smotecls_app.server import OwnPageOnly


def answer(kind, **headers):
    """The first message that the guard sends for a request made up in memory."""
    sent = []

    async def send(message):
        sent.append(message)

    scope = {"type": kind, "headers": [(k.encode(), v.encode()) for k, v in headers.items()]}
    asyncio.run(
        OwnPageOnly(PlainTextResponse("page"), "127.0.0.1", ["lab.example"])(scope, None, send)
    )
    return sent[0]


@pytest.mark.parametrize("host", ["localhost:8501", "127.0.0.1:8501", "[::1]:8501"])
def test_the_pages_own_requests_pass_and_may_load_nothing_foreign(host):
    message = answer("http", host=host, origin=f"http://{host}")
    assert message["status"] == 200
    assert b"default-src 'self'" in dict(message["headers"])[b"content-security-policy"]


@pytest.mark.parametrize("origin", ["https://lab.example", "http://lab.example:8080"])
def test_a_named_origin_passes_a_proxy_that_rewrites_host(origin):
    assert answer("http", host="127.0.0.1:8501", origin=origin)["status"] == 200


@pytest.mark.parametrize(
    "headers",
    [
        {"host": "other.example"},
        {"host": "localhost", "origin": "http://other.example"},
        {"host": "127.0.0.1:8501", "origin": "https://lab.example.other.example"},
        {"host": "127.0.0.1:8501", "origin": "http://localhost:3000"},
        {"host": "127.0.0.1:8501", "origin": "null"},
        {},
    ],
)
def test_other_sites_are_refused(headers):
    assert answer("http", **headers)["status"] == 403
    assert answer("websocket", **headers)["type"] == "websocket.close"
