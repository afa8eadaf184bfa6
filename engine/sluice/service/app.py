"""The HTTP service: `/readiness`, `/bundles` and `/invocations`."""

import asyncio
import secrets
from collections.abc import Callable, Coroutine, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from http import HTTPStatus
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import APIRouter, Depends, FastAPI, HTTPException, Request, Response
from fastapi.routing import APIRoute
from fastapi.security import HTTPBearer
from pydantic import BaseModel

from sluice.agents.setup import Setup
from sluice.portfolio.processes import Processes
from sluice.runs.artefacts import Stop
from sluice.service.answers import REFUSALS, explain_refusals
from sluice.service.bodies import JsonRequest
from sluice.service.invocations import Invocation, invoke


@dataclass(frozen=True)
class Settings:
    bundles: Mapping[str, Path]
    token: str
    max_runs: int
    """Under way and waiting together."""
    setup: Setup | None = None
    notify: str | None = None


class RunResult(BaseModel):
    """What `sluice run --json` prints, with the bundle's name. Money is a decimal string."""

    bundle: str
    run: str
    branch: str | None
    tokens: int
    proposals: list[dict[str, Any]]
    package: dict[str, Any]
    stop: Stop
    warning: str | None


def create_app(settings: Settings, workers: Processes) -> FastAPI:
    # The pages of /docs would load their scripts from another site.
    app = FastAPI(
        title="Sluice",
        version=version("okf-sluice"),
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
    )
    explain_refusals(app)
    guarded = APIRouter(
        route_class=_guarded_by(settings.token), dependencies=[Depends(HTTPBearer())]
    )
    threads, admitted = ThreadPoolExecutor(workers.slots), asyncio.Semaphore(settings.max_runs)

    @app.get("/readiness")
    async def readiness() -> dict[str, str]:
        """Answers at once, however many runs are under way. It needs no token."""
        return {"status": "ready"}

    @guarded.get("/bundles", responses={401: REFUSALS[401]})
    async def bundles() -> dict[str, list[str]]:
        """The names that an invocation may give."""
        return {"bundles": list(settings.bundles)}

    @guarded.post("/invocations", response_model=RunResult, responses=REFUSALS)
    async def invocations(asked: Invocation) -> Response:
        """Do one run, record it and open its review."""
        asked.check()
        bundle = _named(asked.bundle, settings.bundles)
        if admitted.locked():
            cause = f"The cap of {settings.max_runs} runs at a time is reached. Try again shortly."
            raise HTTPException(HTTPStatus.TOO_MANY_REQUESTS, cause, {"Retry-After": "5"})
        work = partial(invoke, bundle, asked, settings.setup, settings.notify)
        async with admitted:
            answer = await asyncio.wrap_future(threads.submit(workers.call, work))
        return Response(answer.body, answer.status, media_type="application/json")

    app.include_router(guarded)
    app.router.default = _no_such_path
    return app


async def _no_such_path(*_: object) -> None:
    raise HTTPException(HTTPStatus.NOT_FOUND, "There is no such path. /openapi.json lists them.")


def _named(name: str | None, bundles: Mapping[str, Path]) -> Path:
    """A name is looked up, and never becomes part of a path."""
    if name is None and len(bundles) > 1:
        raise HTTPException(HTTPStatus.UNPROCESSABLE_ENTITY, "Give `bundle`. /bundles lists them.")
    if (found := bundles.get(name or next(iter(bundles)))) is None:
        raise HTTPException(HTTPStatus.NOT_FOUND, f"No bundle is {name!r}. /bundles lists them.")
    return found


def _guarded_by(token: str) -> type[APIRoute]:
    """FastAPI reads a body before it calls any dependency, so the token is checked here."""

    class Guarded(APIRoute):
        def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
            handle = super().get_route_handler()

            async def guarded(request: Request) -> Response:
                scheme, _, given = request.headers.get("authorization", "").partition(" ")
                is_right = secrets.compare_digest(given.strip().encode(), token.encode())
                if not (is_right and scheme.lower() == "bearer"):
                    cause = "Send the service's token as `Authorization: Bearer TOKEN`."
                    raise HTTPException(
                        HTTPStatus.UNAUTHORIZED, cause, {"WWW-Authenticate": "Bearer"}
                    )
                checked = JsonRequest(request.scope, request.receive)
                if request.method == "POST":
                    await checked.check()
                return await handle(checked)

            return guarded

    return Guarded
