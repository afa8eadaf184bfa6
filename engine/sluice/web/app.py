"""Every address of the review page."""

from collections.abc import Callable
from pathlib import Path

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from okf_tools.errors import BadInput, ExpectedError, Refused
from sluice.report import html
from sluice.web import actions, pages
from sluice.web.form import Form
from sluice.web.reading import Reader
from sluice.web.refusals import in_page_words
from sluice.web.visit import Visit

_PAGES: dict[str, Callable[[Visit], Response]] = {
    "": pages.queue,
    "/proposals/{name}": pages.proposal,
    "/clause": pages.clause,
    "/feedback": pages.feedback,
    "/comparison": pages.comparison,
    "/report.{name}": pages.report,
}
_ACTIONS: dict[str, Callable[[Visit], actions.Answer]] = {
    "/proposals/{name}/verdict": actions.decide,
    "/proposals/{name}/reopening": actions.reopen,
    "/proposals/{name}/trial": actions.recompute,
    "/proposals/{name}/correction": actions.correct,
    "/feedback/{name}": actions.feedback,
    "/promotion": actions.promote,
    "/next": actions.run_again,
}


def application(reader: Reader, root: str) -> Starlette:
    def route(path: str, method: str, answer: Callable[[Visit], object]) -> Route:
        def respond(named: dict[str, str], form: Form) -> Response:
            found = answer(Visit(reader.now(), root, named["run"], named.get("name", ""), form))
            return found if isinstance(found, Response) else JSONResponse(found)

        async def endpoint(request: Request) -> Response:
            sent = await request.body() if method == "POST" else request.scope["query_string"]
            return await run_in_threadpool(respond, request.path_params, Form(sent))

        return Route(f"/runs/{{run}}{path}", endpoint, methods=[method])

    def latest(_: Request) -> Response:
        return RedirectResponse(f"{root}/runs/{reader.now().today.runs[-1]}")

    def explain(request: Request, error: Exception) -> Response:
        code = 409 if isinstance(error, Refused) else 400 if isinstance(error, BadInput) else 503
        if request.method == "POST":
            return JSONResponse({"error": in_page_words(str(error))}, code)
        return pages.problem(root, str(error), 404 if code == 400 else code)

    routes = [
        Route("/", latest),
        Route("/report.css", lambda _: Response(html.style(), media_type="text/css")),
        Mount("/static", StaticFiles(directory=Path(__file__).with_name("static"))),
        *(route(path, "GET", page) for path, page in _PAGES.items()),
        *(route(path, "POST", action) for path, action in _ACTIONS.items()),
    ]
    return Starlette(
        routes=[Mount(root, routes=routes)], exception_handlers={ExpectedError: explain}
    )
