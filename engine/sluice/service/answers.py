"""How the HTTP service says no: a status, and one object whose `error` gives the cause."""

import json
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from okf_tools.errors import BadInput, ExpectedError, Refused
from sluice.models import explain_problems

MAX_BYTES = 1_000_000
TOO_LARGE = f"The body is over {MAX_BYTES:,} bytes."


class Problem(BaseModel):
    error: str


REFUSALS: dict[int | str, dict[str, Any]] = {
    status: {"model": Problem, "description": cause}
    for status, cause in {
        400: "The body is not JSON.",
        401: "The token is missing or wrong.",
        404: "The service has no such bundle.",
        409: "The bundle's gate said no.",
        413: TOO_LARGE,
        415: "The body is not sent as application/json.",
        422: "The request or the bundle cannot be used as it is.",
        429: "Too many runs are waiting, or a cap stopped this one, whose result is included.",
        503: "Git, the solver, a worker or the model's server failed.",
    }.items()
}


def explain_refusals(app: FastAPI) -> None:
    @app.exception_handler(HTTPException)
    async def refused(_: Request, error: HTTPException) -> Response:
        return _problem(error.status_code, error.detail, error.headers)

    @app.exception_handler(RequestValidationError)
    async def misshapen(_: Request, error: RequestValidationError) -> Response:
        problems = [{**each, "loc": each["loc"][1:]} for each in error.errors()]
        return _problem(HTTPStatus.UNPROCESSABLE_ENTITY, explain_problems(problems))

    @app.exception_handler(OSError)
    @app.exception_handler(ExpectedError)
    async def failed(_: Request, error: Exception) -> Response:
        statuses = {BadInput: HTTPStatus.UNPROCESSABLE_ENTITY, Refused: HTTPStatus.CONFLICT}
        fitting = (status for kind, status in statuses.items() if isinstance(error, kind))
        return _problem(next(fitting, HTTPStatus.SERVICE_UNAVAILABLE), str(error))


def _problem(status: int, cause: str, headers: Mapping[str, str] | None = None) -> Response:
    return Response(json.dumps({"error": cause}), status, headers, "application/json")
