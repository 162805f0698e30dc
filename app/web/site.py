"""The routes and the page put together, with every failure as a status and one sentence."""

import mimetypes
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles

from app.errors import FamiliarError, NotFoundError
from app.runtime.loop import StoppedError
from app.store.database import CannotWriteError
from app.store.people import NameTakenError
from app.web import internal, public, session
from app.web.backend import Backend
from app.web.guard import Guard
from app.web.invalid import wording

STATIC = Path(__file__).with_name("static")
_STATUS = {NotFoundError: 404, NameTakenError: 409, CannotWriteError: 503, StoppedError: 503, FamiliarError: 422}

mimetypes.add_type("text/javascript", ".js")  # Windows' registry may call it plain text, which browsers will not run.


def make_site(backend: Backend, token: str) -> Guard:
    # FastAPI's own pages of documentation load their scripts from elsewhere.
    site = FastAPI(title="Familiar", version="1", docs_url=None, redoc_url=None, redirect_slashes=False)
    site.state.backend, site.state.cookie = backend, session.cookie_for(token)
    site.include_router(public.router)
    site.include_router(internal.router, include_in_schema=False)
    for router in session.router, public.router:  # The page's cookie goes only to /internal.
        site.include_router(router, prefix=internal.router.prefix, include_in_schema=False)
    site.mount("/static", StaticFiles(directory=STATIC))
    site.get("/", include_in_schema=False)(_page)
    site.exception_handler(FamiliarError)(_explain)
    site.exception_handler(RequestValidationError)(_explain_invalid)
    return Guard(site, token)


async def _page() -> FileResponse:
    return FileResponse(STATIC / "index.html")


async def _explain(request: Request, error: FamiliarError) -> JSONResponse:
    status = next(status for kind, status in _STATUS.items() if isinstance(error, kind))
    return JSONResponse({"detail": str(error), "code": error.code}, status)


async def _explain_invalid(request: Request, error: RequestValidationError) -> JSONResponse:
    faults = dict.fromkeys(wording(fault, request) for fault in error.errors())
    return JSONResponse({"detail": " ".join(faults)}, 422)
