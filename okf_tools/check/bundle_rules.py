"""Rules that look across files. Each docstring is the rule's public description."""

from functools import cache
from itertools import chain

from okf_tools import links, trust
from okf_tools.check import drift
from okf_tools.check.findings import InBundle, shown
from okf_tools.check.survey import Survey
from okf_tools.concepts import INDEX


def broken_link(survey: Survey) -> InBundle:
    """Each link and image leads to a file or a folder of the bundle."""
    for path, line, target, found in survey.doubtful_links:
        if found is not None and found not in survey.existing and not _is_hidden(found):
            yield path, line, f"{shown(target)} does not exist. Correct the link, or add the file."


def broken_anchor(survey: Survey) -> InBundle:
    """Each `#anchor` is a heading or an HTML id of the file that it points into."""
    anchors = cache(lambda path: survey.files[path].anchors())
    for path, line, target, found in survey.doubtful_links:
        can_tell = found in survey.files and survey.files[found].is_readable
        if can_tell and (target[0] == "#" or links.anchor(target) not in anchors(found)):
            yield path, line, f"{shown(target)} names no heading. Correct what follows the #."


def broken_path(survey: Survey) -> InBundle:
    """Each path in `resource`, `sources`, `computation` and the like leads to a file."""
    for path, summary in survey.files.items():
        for value, line in summary.path_fields:
            found = survey.field_destination(path, value)
            if found is not None and found not in survey.existing and not _is_hidden(found):
                yield path, line, f"{shown(value)} does not exist. Correct it, or add the file."


def outside_root(survey: Survey) -> InBundle:
    """No link or path leaves the bundle."""
    leaving = [link[:3] for link in survey.doubtful_links if link[3] is None]
    for path, summary in survey.files.items():
        for value, line in summary.path_fields:
            if survey.field_destination(path, value) is None:
                leaving.append((path, line, value))
    for path, line, target in leaving:
        yield path, line, f"{shown(target)} is outside the bundle. Use a URL, or copy the file in."


def symlink(survey: Survey) -> InBundle:
    """The bundle has no symbolic links, since they are never followed."""
    for path in survey.bundle.symlinks:
        yield path, 1, "A symbolic link is never followed. Put the file itself here."


def case_collision(survey: Survey) -> InBundle:
    """No two paths differ only in case."""
    first: dict[str, str] = {}
    for path in survey.bundle.paths:
        if (other := first.setdefault(path.casefold(), path)) != path:
            yield path, 1, f"On Windows and macOS this is the same file as {other}. Rename one."


def stale(survey: Survey) -> InBundle:
    """`stale_after` has not passed."""
    for path, summary in survey.files.items():
        if summary.stale_after and survey.now:
            value, line = summary.stale_after
            if (due := trust.instant(value)) and survey.now >= due:
                yield path, line, f"It went stale on {value}. Check it, and move `stale_after`."


def orphan(survey: Survey) -> InBundle:
    """An index or another file leads to each concept, or to its folder if that has no index."""
    alone = {path for path in survey.concepts if not path.startswith(survey.unindexed)}
    reached: set[str] = set()
    # The indexes go first, because they usually settle it.
    for path in chain((folder + INDEX for folder in survey.by_folder), survey.files):
        if not alone:
            return
        found = survey.leads_to(path) if path in survey.files else set()
        reached |= found
        alone -= found
    for path in alone:
        for folder in links.folders_above(path):
            if not folder or folder + INDEX in survey.files:
                yield path, 1, "Nothing links to this concept. List it in an index, or link to it."
                break
            if folder[:-1] in reached:
                break


def index_drift(survey: Survey) -> InBundle:
    """An index lists everything in its folder, in the concepts' own words."""
    fix = "Run `sluice check --fix`."
    for index, listing in drift.unlisted(survey):
        yield index, 1, f"The index leaves out {shown(listing.subject)}. {fix}"
    for index, line, field, listing in drift.outdated(survey):
        yield index, line, f"The entry for {shown(listing.path)} differs from its {field}. {fix}"


def _is_hidden(path: str) -> bool:
    """Names that start with a dot are never listed, so there is no telling if one exists."""
    return "/." in f"/{path}"
