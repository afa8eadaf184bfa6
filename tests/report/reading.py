"""Reads a report back, as a renderer would show it."""

import io
from html.parser import HTMLParser

import openpyxl
from markdown_it import MarkdownIt

from sluice.report.formats import written
from sluice.report.today import Today

_READ = {}


class Page(HTMLParser):
    """`rows` are those of every table, by their cells' text."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.rows, self._text, self._cell = set(), [], [], [], False
        self.feed(html)
        self.text = " ".join("".join(self._text).split())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes
        if tag == "tr":
            self.rows.append([])
        elif tag in ("td", "th"):
            self.rows[-1].append("")
            self._cell = True

    def handle_endtag(self, tag):
        self._cell &= tag not in ("td", "th")

    def handle_data(self, data):
        self._text.append(data)
        if self._cell:
            self.rows[-1][-1] += data

    def row(self, *start):
        return next(row[len(start) :] for row in self.rows if tuple(row[: len(start)]) == start)


def report(road, form="md", run=None):
    return written(Today(road.repo).subject(run), form)


def rendered(markdown):
    return Page(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(markdown))


def part(road, heading, run=None):
    """From the heading that has these words to the next one of its level."""
    refs = road.repo.text("for-each-ref")
    if (key := (road.repo.root, refs, run)) not in _READ:
        _READ[key] = report(road, run=run).decode().splitlines()
    lines = _READ[key]
    start = next(at for at, line in enumerate(lines) if line.startswith("##") and heading in line)
    level = len(lines[start].split()[0])
    ends = (at for at in range(start + 1, len(lines)) if 0 < lines[at].find("# ") < level)
    return rendered("\n".join(lines[start : next(ends, None)]))


def workbook(road):
    return openpyxl.load_workbook(io.BytesIO(report(road, "xlsx")))
