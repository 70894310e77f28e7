"""What the page's scripts ask of the server: their own files, a sign of life, and downloads."""

import asyncio
from importlib.resources import files
from pathlib import Path

from starlette.background import BackgroundTask
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from smotecls_app import private
from smotecls_app.jobs import explain
from smotecls_app.visits import VISITS, Visit

STATIC = Path(__file__).with_name("static")

_UNCACHED = {"Cache-Control": "no-store"}
_GLANCES, _GLANCE_SECONDS = 25, 0.02


def routes() -> list[BaseRoute]:
    plotly = str(files("plotly") / "package_data" / "plotly.min.js")
    ticket = "/smotecls/work/{key}/downloads/{ticket}"
    return [
        Route("/smotecls/work/{key}/tabs/{tab}", _presence),
        Route(ticket, _progress),
        Route(ticket, _cancel, methods=["DELETE"]),
        Route(f"{ticket}/file", _file),
        Route("/smotecls/plotly.min.js", lambda _: FileResponse(plotly)),
        Mount("/smotecls", StaticFiles(directory=STATIC)),
    ]


def _visit(request: Request) -> Visit:
    if visit := VISITS.find(request.path_params["key"]):
        return visit
    raise HTTPException(410, headers=_UNCACHED)


async def _presence(request: Request) -> Response:
    _visit(request).attend(tab := request.path_params["tab"])
    return JSONResponse({"connected": private.is_connected(tab)}, headers=_UNCACHED)


async def _progress(request: Request) -> Response:
    """Answers as soon as the file is ready, and otherwise after half a second."""
    visit = _visit(request)
    for _ in range(_GLANCES):
        job = visit.downloads.get(request.path_params["ticket"])
        if job and job.outcome.done():
            error = job.outcome.exception()
            return JSONResponse(
                {"error": explain(error)} if error else {"ready": True}, 200, _UNCACHED
            )
        await asyncio.sleep(_GLANCE_SECONDS)
    return JSONResponse({"step": job and job.step}, headers=_UNCACHED)


async def _cancel(request: Request) -> Response:
    if job := _visit(request).downloads.pop(request.path_params["ticket"], None):
        job.cancel()
    return Response(status_code=204)


async def _file(request: Request) -> Response:
    downloads, ticket = _visit(request).downloads, request.path_params["ticket"]
    job = downloads.get(ticket)
    if job is None or not job.outcome.done() or job.outcome.exception():
        raise HTTPException(404, headers=_UNCACHED)
    return Response(
        job.outcome.result(),
        headers={"Content-Disposition": "attachment", **_UNCACHED},
        media_type="application/octet-stream",
        background=BackgroundTask(downloads.pop, ticket, None),
    )
