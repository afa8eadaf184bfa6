"""Chat clients for real servers. A request goes to the named host, with that host's key alone."""

import asyncio
import json
import re
from collections.abc import Awaitable, Callable
from contextlib import suppress

import httpx2
from agent_framework_openai import OpenAIChatCompletionClient
from openai import APIConnectionError, APIStatusError, AsyncOpenAI

from okf_tools.errors import EnvironmentFailed
from sluice.agents.azure import token_source
from sluice.agents.backends import Backend
from sluice.agents.hosts import is_local
from sluice.agents.messages import TOOL_LOOP
from sluice.agents.setup import Setup
from sluice.navigation.excerpts import clip

_HEADERS = {"host", "accept", "accept-encoding", "connection", "content-type", "content-length"}
_OF_ONE_PROMPT = ("content_filter", "context_length_exceeded", "exceed_context_size_error")
_TOO_LONG = re.compile(r"(?i)context (?:length|size|window)|(?:prompt|input) is too long")
"""vLLM, LM Studio and others give this no code of its own."""
_ADVICE = {
    401: "Name the variable that holds its key with --api-key-env.",
    403: "Check that the key or the identity may use this model.",
    404: "Check the model's name, and the address, which mostly ends in /v1.",
    429: "Wait, or lower --concurrency.",
}


def web_client(
    url: str, *before: Callable[[httpx2.Request], Awaitable[None]], seconds: int | None = None
) -> httpx2.AsyncClient:
    """A proxy or a redirect would take a request to a host that nobody allowed."""
    return httpx2.AsyncClient(
        trust_env=not is_local(url),
        follow_redirects=False,
        timeout=httpx2.Timeout(seconds, connect=10),
        event_hooks={"request": list(before)},
    )


def service(backend: Backend, setup: Setup) -> AsyncOpenAI:
    """It tries twice more after a refused connection, a 429 or a 5xx, which cost nothing.

    It has no time limit of its own, since it would repeat a slow call unseen by the meter.
    """
    key, credential = backend.key(), setup.azure_credential
    by_token = credential and backend.kind == "azure" and not key
    token = token_source(credential, backend.url) if credential and by_token else None

    async def authorise(request: httpx2.Request) -> None:
        # The library adds whatever keys, organisation and headers it finds in OPENAI_*.
        for name in set(request.headers) - _HEADERS:
            del request.headers[name]
        request.headers["user-agent"] = "sluice"
        if secret := await asyncio.to_thread(token) if token else key:
            request.headers["authorization"] = f"Bearer {secret}"

    web = web_client(backend.url, authorise)
    web.event_hooks["response"].append(_as_failure)
    return AsyncOpenAI(base_url=backend.url, api_key="none", http_client=web, timeout=web.timeout)


async def _as_failure(response: httpx2.Response) -> None:
    """Gateways send a provider's failure with status 200, where its reason would be lost."""
    if response.status_code == 200:
        with suppress(ValueError, AttributeError):
            body = json.loads(await response.aread())
            if body.get("error") and not body.get("choices"):
                response.status_code = 502


def chat_client(backend: Backend, server: AsyncOpenAI) -> OpenAIChatCompletionClient:
    """Chat Completions, since llama.cpp silently ignores a schema sent to the Responses API."""
    return OpenAIChatCompletionClient(
        model=backend.model, async_client=server, function_invocation_configuration=TOOL_LOOP
    )


async def probe(backend: Backend, setup: Setup) -> str | None:
    """Ask a server for its list of models, which calls none. It returns a warning, if any."""
    async with service(backend, setup) as server:
        try:
            listed = await server.with_options(max_retries=0, timeout=10).get(
                "/models", cast_to=httpx2.Response
            )
        except APIStatusError as error:
            if error.status_code in (401, 403):
                raise EnvironmentFailed(explain(error, backend)) from None
            return f"{backend.url} does not list its models, so the name was not checked."
        except APIConnectionError as error:
            raise EnvironmentFailed(explain(error, backend)) from None
    # Ollama adds a tag to a name, Google a prefix, and Azure lists no deployments.
    name = rf'["/]{re.escape(backend.model)}(?::latest)?"'
    is_listed = re.search(name, listed.text) or backend.kind == "azure"
    return None if is_listed else f"{backend.url} does not list the model {backend.model}."


def refuses_the_prompt(error: BaseException | None) -> bool:
    """Whether the server is well, and would take another prompt."""
    if not isinstance(error, APIStatusError):
        return False
    is_too_long = error.status_code == 400 and _TOO_LONG.search(str(error.body))
    return bool(is_too_long) or any(each in (error.code, error.type) for each in _OF_ONE_PROMPT)


def explain(error: BaseException | None, backend: Backend) -> str:
    if isinstance(error, APIStatusError):
        said = error.body.get("message") if isinstance(error.body, dict) else error.body
        key = backend.key()  # some servers repeat it, and this message is recorded
        words = str(said or "no reason").replace(key, "…") if key else str(said or "no reason")
        status, advice = error.status_code, _ADVICE.get(error.status_code, "")
        return f"{backend.url} answered {status}: {clip(words, 300).rstrip('.')}. {advice}".strip()
    for cause in (error, error and error.__cause__):
        if isinstance(cause, EnvironmentFailed):
            return str(cause)
    if isinstance(error, APIConnectionError):
        return f"Cannot reach {backend.url}. Start the model's server, or correct the address."
    return f"{backend.url} did not answer as an OpenAI-compatible server does. Check the address."
