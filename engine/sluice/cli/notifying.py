"""`--notify`, for every command that can open a review."""

import click


def _checked(_: click.Context, __: click.Parameter, url: str | None) -> str | None:
    if url is not None:
        from sluice.agents.hosts import host_of

        host_of(url)
    return url


notify_option = click.option(
    "--notify",
    metavar="URL",
    callback=_checked,
    help="Post a notice of each new review to this webhook, naming its reviewers.",
)
