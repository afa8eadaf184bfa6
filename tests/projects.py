"""Small invented projects, built as real bundles."""

from decimal import Decimal

from okf_tools import frontmatter
from sluice.starting import init
from sluice_gate import schedule
from sluice_gate.schedule import Line


def line(number, code, description, unit, quantity, price):
    quantity, price = Decimal(quantity), Decimal(price)
    return Line(
        str(number), "", code, description, unit, quantity, price, round(quantity * price, 2)
    )


LINES = (
    line(1, "203-100", "Common excavation", "CY", "10000", "20.00"),
    line(2, "203-200", "Rock excavation", "CY", "1000", "100.00"),
    line(3, "401-100", "Asphalt surface course", "TON", "2000", "90.00"),
    line(4, "621-100", "Sodding", "SY", "5000", "10.00"),
    line(5, "715-100", "Culvert, 24 in.", "LF", "1000", "200.00"),
    line(6, "715-100", "Culvert, 24 in., side road", "LF", "100", "100.00"),
)

SLOPES = "Cut slopes shall be no steeper than 2 to 1."


def page(type_, body="", **meta):
    return frontmatter.compose({"type": type_, **meta}, f"{body}\n").encode()


def clause(ref, title, body, **meta):
    return {f"requirements/{ref}.md": page("Requirement", body, title=title, ref=ref, **meta)}


def terms(**meta):
    return {"project.md": page("Project", title="Invented road", id="road", **meta)}


def prices(code, description, unit, usual, count=12):
    rows = [
        f'{code},"{description}",{unit},{900 + 37 * n},{usual * (0.9 + 0.02 * (7 * n % 11)):.2f},'
        f"2026-{n % 12 + 1:02}-01,job-{n},awarded\n"
        for n in range(count)
    ]
    return "".join(rows)


def history(*tables):
    header = "code,description,unit,quantity,unit_price,date,project,role\n"
    return {"costs/prices.csv": "".join([header, *tables]).encode()}


FILES = {
    **terms(),
    "costs/schedule.csv": schedule.dump(LINES),
    **history(
        prices("715-100", "Culvert, 24 in.", "LF", 100), prices("621-200", "Seeding", "SY", 2)
    ),
    **clause("203.01", "Description", "This work consists of excavation."),
    **clause("203.09", "Slopes", f"{SLOPES} Excavation shall stay within the limits."),
    **clause("401.05", "Thickness", "The asphalt surface course shall be at least 1.5 in. thick."),
    **clause("621.03", "Turf", "Sod shall be placed in ditches. Other areas may be seeded."),
    "methods/steeper-slopes.md": page(
        "Method",
        "## Drawbacks\n\nSteep slopes erode.",
        title="Steepen the cut slopes",
        applies_to=["common excavation"],
        lever="reduce",
        percent=[5, 10, 20],
        cap=40,
    ),
}


def make(folder, *extra):
    """The invented road, with each mapping in `extra` laid over its files."""
    files = FILES.copy()
    for more in extra:
        files |= more
    return init(folder, files=files, starter_methods=False)


def cut(code, percent, **more):
    return {"lever": "reduce", "code": code, "percent": percent, **more}
