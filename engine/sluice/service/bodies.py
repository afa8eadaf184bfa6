"""A request's body: one JSON object, of a bounded size, that can be read in only one way."""

import json
from collections.abc import AsyncGenerator
from decimal import Decimal
from http import HTTPStatus
from typing import Any

from fastapi import HTTPException, Request

from sluice.service.answers import MAX_BYTES, TOO_LARGE

_MAX_DIGITS = 100


class JsonRequest(Request):
    async def check(self) -> None:
        """Before FastAPI reads it, whose own refusals of these name no cause."""
        media_type = self.headers.get("content-type", "").partition(";")[0]
        if media_type.strip().lower() != "application/json":
            cause = "Send the body as `Content-Type: application/json`."
            raise HTTPException(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, cause)
        try:
            self._json = json.loads(await self.body(), parse_float=_exact, object_pairs_hook=_once)
        except (ValueError, ArithmeticError, RecursionError) as error:
            cause = f"The body is not JSON: {error}. The shortest request is {{}}."
            raise HTTPException(HTTPStatus.BAD_REQUEST, cause) from None
        if not isinstance(self._json, dict):
            cause = 'The body must be a JSON object, such as {"run_id": "march"}.'
            raise HTTPException(HTTPStatus.UNPROCESSABLE_ENTITY, cause)

    async def json(self) -> Any:
        return self._json

    async def stream(self) -> AsyncGenerator[bytes]:
        size = 0
        async for chunk in super().stream():
            if (size := size + len(chunk)) > MAX_BYTES:
                raise HTTPException(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, TOO_LARGE)
            yield chunk


def _exact(number: str) -> Decimal:
    """A Decimal keeps the last zero of an unquoted `"requirement": 203.10`."""
    value = Decimal(number)
    if abs(value.adjusted()) > _MAX_DIGITS:  # writing out 1e999999999 would stall every client
        cause = f"The number {number:.30} is out of range."
        raise HTTPException(HTTPStatus.UNPROCESSABLE_ENTITY, cause)
    return value


def _once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            cause = f"The key {key!r:.80} is given twice. Keep one."
            raise HTTPException(HTTPStatus.UNPROCESSABLE_ENTITY, cause)
        found[key] = value
    return found
