"""The webhook: tells the routed reviewers that a review has opened."""

import asyncio
from html import escape
from typing import Any

from okf_tools.git import Repo
from sluice.agents.hosts import host_of, is_local
from sluice.review.pending import route
from sluice.runs.recording import Recorded
from sluice_gate import policy
from sluice_gate.layout import FORMAT, POLICY

SECONDS = 10


def notify(repo: Repo, recorded: Recorded, url: str) -> str | None:
    """Post the run's notice, if it opened a review. Returns a warning if that failed."""
    if recorded.branch is None:
        return None
    body = notice(repo, recorded)
    if not (cause := asyncio.run(_post(url, body))):
        return None
    # A webhook's path is often its password, so only the host is named.
    return (
        f"The notice to {host_of(url)} failed ({cause}). Run {recorded.run.id} is recorded: "
        f"tell {', '.join(body['to'])} of {recorded.branch}."
    )


async def _post(url: str, body: dict[str, Any]) -> str | None:
    """Why it failed, if it did. The client's own timeout would start again with every byte."""
    import httpx2

    try:
        # The answer's body is never read, and a redirect to another host is not followed.
        async with (
            asyncio.timeout(SECONDS),
            httpx2.AsyncClient(timeout=None, trust_env=not is_local(url)) as client,
            client.stream("POST", url, json=body) as answer,
        ):
            return None if answer.is_success else f"HTTP {answer.status_code}"
    except TimeoutError:
        return f"no answer in {SECONDS} seconds"
    except (httpx2.HTTPError, httpx2.InvalidURL, OSError, UnicodeError) as error:
        return type(error).__name__


def notice(repo: Repo, recorded: Recorded) -> dict[str, Any]:
    """What is posted. A draft that no route fits goes to the maintainers."""
    record = recorded.run.record
    rules = policy.parse(repo.read(f"{record.wiki}:{POLICY}"))
    drafts, everyone = [], set[str]()
    for proposal in recorded.run.proposals.values():
        if proposal.outcome == "validated" and proposal.saving and not proposal.judged:
            routing, reviewers = route(rules, [line.code for line in proposal.lines])
            everyone.update(reviewers or rules.maintainers)
            drafts.append(
                {
                    **proposal.model_dump(include={"id", "kind", "text"}),
                    "nominal": str(proposal.saving.nominal),
                    "routing": routing,
                    "reviewers": reviewers or rules.maintainers,
                }
            )
    to = ", ".join(sorted(everyone))
    text = f"{record.project}: {recorded.branch} is open for {to}. Drafts: {len(drafts)}."
    return {
        "format": FORMAT,
        "event": "review.opened",
        "text": escape(text, quote=False),  # Slack reads <!channel> and <url|label> in this field
        "to": sorted(everyone),
        "project": record.terms.id,
        "run": record.run,
        "branch": recorded.branch,
        "currency": record.currency,
        "drafts": drafts,
    }
