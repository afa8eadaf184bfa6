"""The manual holds: its `console` blocks run, its other commands parse, and its links lead home."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

import click
import openpyxl
import pytest

from okf_tools.markdown import anchors
from sluice.cli import sluice as root_command
from sluice.examples import demo
from sluice.feedback import give
from sluice.runs.run import Options, run

ROOT = Path(__file__).parents[1]
PAGES = {
    f"{path.relative_to(ROOT)}": path.read_text()
    for path in (ROOT / "README.md", *ROOT.glob("docs/*.md"))
}


def commands(text, language):
    blocks = re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    return [line.removeprefix("$ ") for block in blocks for line in block.splitlines()]


def save_workbook(path, rows):
    path.parent.mkdir(exist_ok=True)
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(path)


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    """The demo after its first run, among the files that the manual's examples name."""
    folder = tmp_path_factory.mktemp("desk")
    road = demo.make(folder / "demo", "road")
    give(road, "context", "roads@example.org", "The ground is wet in spring.")
    run(road, Options())
    shutil.copytree(ROOT / "bundles", folder / "bundles")
    shutil.copytree(ROOT / "bundles" / "energy" / "requirements", folder / "standards")
    (folder / "specification.txt").write_text("Walls shall be plumb.\n")
    (folder / "sources.toml").write_text('[[source]]\nkind = "file"\npath = "specification.txt"\n')
    header = ["Bidder", "Project", "Date", "Code", "Description", "Unit", "Quantity", "Unit price"]
    rows = [
        [bidder, f"P{month}", f"2026-{month:02}-01", "1", "Wall", "SF", 900, 40 + month % 3 + at]
        for month in range(1, 13)
        for at, bidder in enumerate(["Acme", "Other", "Engineer's estimate"])
    ]
    save_workbook(folder / "demo" / "bid-tab.xlsx", [header, *rows[:3]])
    save_workbook(folder / "demo" / "lettings" / "2026.xlsx", [header, *rows])
    return folder


@pytest.mark.parametrize("page", [page for page, text in PAGES.items() if "```console" in text])
def test_a_pages_examples_run_in_order(page, desk, tmp_path, sluice):
    folder = shutil.copytree(desk, tmp_path / "desk")
    lines = commands(PAGES[page], "console")
    here = folder if lines[0].startswith("sluice init") else folder / "demo"
    for line in lines:
        words = [
            str(found) for w in shlex.split(line) for found in (here.glob(w) if "*" in w else [w])
        ]
        if words[:2] == ["sluice", "decide"]:  # the id is whichever the user's run gave
            words[2] = decided = sluice(here, "pending", "--json").json["pending"][0]["id"]
        words = [decided if word == "ID" else word for word in words]
        if words[0] == "cd":
            here /= words[1]
        elif words[0] == "sluice":
            sluice(here, *words[1:])
        else:
            subprocess.run(words, cwd=here, check=True, capture_output=True)


@pytest.mark.parametrize("page", PAGES)
def test_each_command_and_flag_that_a_page_names_exists(page):
    shown = [*commands(PAGES[page], "sh"), *re.findall(r"`(sluice [a-z][^`]*)`", PAGES[page])]
    for line in (line.removeprefix("uv run ").partition("#")[0] for line in shown):
        program, *words = re.sub(r"-C \S+", "", line).split() or [""]
        command = root_command
        while (
            program == "sluice"
            and isinstance(command, click.Group)
            and words
            and words[0][0] != "-"
        ):
            command = command.get_command(click.Context(command), words.pop(0))
            assert command, line
        flags = {flag for param in command.params for flag in (*param.opts, *param.secondary_opts)}
        assert program != "sluice" or set(re.findall(r"--[a-z-]+", line)) <= flags | {"--help"}, (
            line
        )


@pytest.mark.parametrize("page", PAGES)
def test_each_link_leads_to_a_file_and_a_heading(page):
    for link in re.findall(
        r"\]\((?!https?:)([^)\s]+)\)", re.sub(r"(?s)```.*?```|`[^`]*`", "", PAGES[page])
    ):
        path, _, anchor = link.partition("#")
        target = (ROOT / page).parent / path if path else ROOT / page
        assert target.exists(), link
        if anchor:
            assert anchor in anchors(re.findall(r"(?m)^#+ (.*)", target.read_text())), link
