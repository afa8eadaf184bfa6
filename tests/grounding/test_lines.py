from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sluice.grounding.wording import read
from sluice.prices.model import Item

SCHEDULE = [
    "Excavation, Common",
    "Excavation, Rock",
    "Sidewalk, Concrete",
    "Sidewalk, Remove",
    "Curb Ramp, Concrete",
    "Riprap, Heavy",
    "Geotextile for Riprap",
    "Driveway, Concrete",
    "Driveway, Asphalt",
    "Pipe, 12 in.",
    "Pipe, 36 in.",
    "Manhole, Type A",
    "Manhole, Type B",
    "Inlet, Type C",
    "Mulched Seeding",
    "Sodding",
]


def lowered(lead):
    return [line.description for line in lead.lines]


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("Build narrower footpaths", ["Sidewalk, Concrete"]),
        ("Raise the grade so that less soil is dug", ["Excavation, Common"]),
        ("Use less rip-rap", ["Riprap, Heavy"]),
        ("Omit the filter fabric under the riprap", ["Geotextile for Riprap"]),
        ("Use thinner concrete for the driveways", ["Driveway, Concrete"]),
        ("Shorten the 36 inch pipe", ["Pipe, 36 in."]),
        ("Use fewer manholes", ["Manhole, Type A", "Manhole, Type B"]),
        ("Hydroseed rather than sod", ["Sodding"]),
        ("Replace the sod with seed", ["Sodding"]),
        ("Instead of sodding, seed the banks", ["Sodding"]),
        ("Surface the entrances with asphalt instead of concrete", ["Driveway, Concrete"]),
        (
            "Space the manholes and inlets wider",
            ["Manhole, Type A", "Manhole, Type B", "Inlet, Type C"],
        ),
    ],
)
def test_an_approach_finds_the_lines_that_it_lowers(make, starters, text, lines):
    assert lowered(make.finder(SCHEDULE, methods=starters).approach(text)) == lines


@pytest.mark.parametrize(
    "text",
    [
        "Use a smaller boiler",
        "Use riprap instead of gabions",
        "Drive shorter piles beside the sidewalk",
        "Shorten the temporary sidewalk",
    ],
)
def test_what_the_schedule_lacks_is_refused_with_a_reason(make, text):
    lead = make.finder(SCHEDULE).approach(text)
    assert not lead.lines
    assert lead.doubt


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        (
            "Keep the water out of the pier pit with sandbags, and no sheeted enclosure",
            ["Cofferdam"],
        ),
        ("Use fewer bumpy plates to warn the blind", ["Detectable Warning Surfaces"]),
        ("Patch the end walls instead of recasting them", ["Headwall"]),
        ("Use less peel-up tape", ["Temporary Marking, Removable"]),
        ("Use a smaller pond liner", []),
    ],
)
def test_an_item_is_found_by_what_it_is_and_not_by_a_stray_word(make, text, lines):
    schedule = [
        "Cofferdam",
        "Detectable Warning Surfaces",
        "Headwall",
        "Temporary Marking, Removable",
        "Line, Paint, Solid",
    ]
    assert lowered(make.finder([*SCHEDULE, *schedule]).approach(text)) == lines


GRADED = [
    "Compacted Aggregate, No. 53",
    "Riprap, Class 2",
    "Geotextile for Riprap, Type 1A",
    "Pipe, Type 2, 12 in.",
    "Pipe, Type 2, 24 in.",
    "Pipe, Type 2, 36 in.",
    "Video Inspection for Pipe",
    "Milling, Asphalt, 1 1/2 in.",
    "Subgrade Treatment, Type II",
    "Subgrade Treatment, Type IC",
    "Field Office, Type D",
    "Sidewalk, Concrete",
]


@pytest.mark.parametrize(
    ("text", "stated"),
    [
        ("Use less No. 73 aggregate", "No. 73"),
        ("Use #8 stone only under the drives", "No. 8"),
        ("Use No. 53 aggregate instead of No. 73", "No. 73"),
        ("Use less Class 1 riprap", "Class 1"),
        ("Shorten the Type 4 pipe", "Type 4"),
        ('Shorten the 48" pipe', "48 inch"),
        ("Reduce the length of 2-in. pipe", "2 inch"),
    ],
)
def test_a_line_of_another_size_type_or_class_is_only_a_candidate(make, text, stated):
    lead = make.finder(GRADED).approach(text)
    assert not lead.lines
    assert f"says {stated}," in lead.doubt
    assert lead.candidates


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("Use less #53 stone", ["Compacted Aggregate, No. 53"]),
        ("Use No. 73 aggregate instead of No. 53", ["Compacted Aggregate, No. 53"]),
        ("Shorten the 24 inch and 36 inch pipes", ["Pipe, Type 2, 24 in.", "Pipe, Type 2, 36 in."]),
        ("Do less of the 1.5 inch milling", ["Milling, Asphalt, 1 1/2 in."]),
        ("Use less type 2 subgrade treatment", ["Subgrade Treatment, Type II"]),
        ("Omit the geotextile under the Class 2 riprap", ["Geotextile for Riprap, Type 1A"]),
        ("Rent a Type B field office", ["Field Office, Type D"]),
        ("Narrow the 5 ft sidewalk", ["Sidewalk, Concrete"]),
    ],
)
def test_only_the_size_type_or_class_of_what_is_lowered_picks_out_lines(make, text, lines):
    assert lowered(make.finder(GRADED).approach(text)) == lines


@pytest.mark.parametrize(
    ("text", "instead"),
    [
        ("Pave the driveways in asphalt instead of concrete", "asphalt"),
        ("Use HDPE for the culverts instead of steel", "HDPE"),
        ("Let the contractor choose plastic for the pipes", "plastic"),
        ("Sow grass instead of laying turf", "grass"),
        ("Replace the sod with seed where the ground is flat", "seed"),
        ("Instead of sodding, seed the banks", "“seed the banks”"),
        ("Close the road fully instead of phasing the work", "“Close the road fully”"),
    ],
)
def test_a_substitute_is_named_or_else_its_words_are_quoted(text, instead):
    assert read(text).instead == instead


def test_a_tie_between_two_kinds_of_work_is_left_to_the_expert(make):
    lines = [make.line("Conduit, Signal", "805-1"), make.line("Conduit, Roadway", "807-1")]
    lead = make.finder(lines).approach("Use less conduit")
    assert not lead.lines
    assert lead.candidates == ((lines[0],), (lines[1],))


def test_the_specification_joins_a_users_word_to_a_code(make):
    lines = [make.line("Revetment Mattress", "640-1"), make.line("Bollard", "650-1")]
    clauses = [
        make.clause("640.01", "General", "The wickerwork shall be laid by hand."),
        make.clause("650.01", "General", "Each one shall be plumb."),
    ]
    assert make.finder(lines, clauses).approach("Use less wickerwork").lines == (lines[0],)
    assert not make.finder(lines).approach("Use less wickerwork").lines


def test_meaning_settles_what_words_cannot(make):
    class Likes:
        name = "invented"

        def likeness(self, text, other):
            return 0.8 if "Roadway" in other else 0.2

    lines = [make.line("Conduit, Signal", "805-1"), make.line("Conduit, Roadway", "807-1")]
    finder = make.finder(lines, meaning=Likes())
    assert finder.approach("Use less conduit").lines == (lines[1],)
    assert (finder.model, finder.lacks) == ("invented", None)


@pytest.mark.parametrize(
    ("text", "lever"),
    [
        ("Omit the geogrid", "remove"),
        ("Leave the geogrid out", "remove"),
        ("Omit the geogrid where the ground is firm", "reduce"),
        ("Drop the thickness of the asphalt", "reduce"),
        ("Delete every second inlet", "reduce"),
        ("Run one load test instead of two", "reduce"),
        ("Swap the steel rail for timber", "substitute"),
        ("Choose plastic for the pipes", "substitute"),
    ],
)
def test_the_wording_gives_the_lever(text, lever):
    assert read(text).lever == lever


def test_a_method_must_make_the_same_change_as_the_approach(make, starters):
    finder = make.finder(["HMA Base"], methods=starters)
    assert "thickness" in finder.approach("Lay the asphalt thinner").method.path
    assert "recycled" in finder.approach("Put more RAP in the asphalt").method.path
    assert finder.approach("Buy the asphalt in autumn").method is None


def test_methods_pass_over_allowances_trifles_and_other_work_on_the_same_thing(make, starters):
    lines = [
        make.line("Riprap, Heavy", amount=900_000),
        make.line("Riprap, Light", amount=None),
        make.line("Riprap Allowance"),
        make.line("Riprap, Extra", unit="$"),
        make.line("Riprap, Remove"),
        make.line("Geotextile for Riprap"),
        make.line("Field Office", amount=500),
    ]
    [lead] = make.finder(lines, methods=starters).leads()
    assert lead.lines == (lines[0],)


def test_old_curb_is_kept_only_where_the_schedule_removes_some(make, starters):
    assert not make.finder(["Curb, Concrete"], methods=starters).leads()
    [lead] = make.finder(["Curb, Concrete", "Curb, Remove"], methods=starters).leads()
    assert lowered(lead) == ["Curb, Concrete"]


@pytest.mark.parametrize(("count", "leads"), [(2, 0), (20, 1)])
def test_a_few_manholes_are_not_spaced_more_widely(make, starters, count, leads):
    line = make.line("Manhole, Type A", quantity=count)
    assert len(make.finder([line], methods=starters).leads()) == leads


@pytest.mark.parametrize(
    ("description", "unit", "is_taken"),
    [
        ("Line, Paint, Solid, 6 in.", "LFT", True),
        ("Line, Paint, Solid, 4 in.", "LFT", False),
        ("Line, Paint, Broken, 6 in.", "LFT", False),
        ("Line, Paint, Solid, 6 in.", "GAL", False),
        ("Line, Epoxy, Solid, 6 in.", "LFT", False),
    ],
)
def test_a_substitute_differs_from_the_line_by_the_alternative_alone(
    make, description, unit, is_taken
):
    line = make.line("Line, Thermoplastic, Solid, 6 in.", unit="L.F.")
    item = Item("808-1", description, unit, 30, Decimal(1))
    lead = make.finder([line], items=[item]).approach("Use paint instead of thermoplastic")
    assert (lead.lever, lead.lines) == ("substitute", (line,))
    assert lead.substitutes == ({line.line: item} if is_taken else {})


def test_a_substitute_is_what_the_work_is_done_with_and_not_where(make):
    line = make.line("Riprap, Uniform", unit="TON")
    items = [
        Item("1", text, "TON", 30, Decimal(1)) for text in ("Riprap, Ditch", "Riprap, Precast")
    ]
    finder = make.finder([line], items=items)
    lead = finder.approach("Line the ditch with precast instead of uniform riprap")
    assert lead.substitutes == {line.line: items[1]}


WORDS = "use less of the pipe instead for 12 in. and so that , sod rather than with steel omit é"
WORDS += ' type no. 1/2 " them'


@settings(max_examples=120)
@given(st.one_of(st.text(), st.lists(st.sampled_from(WORDS.split())).map(" ".join)))
def test_any_text_gets_lines_or_a_doubt(make, text):
    lead = make.finder([*SCHEDULE, text]).approach(text)
    assert bool(lead.lines) != bool(lead.doubt)
