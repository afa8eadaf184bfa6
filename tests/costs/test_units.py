import tomllib

import pytest

from sluice.costs.units import TABLE, is_lump_sum, normal


@pytest.mark.parametrize(
    "spellings",
    [
        ["L.F.", "LF", "LFT ", "Ft", "lin. ft."],
        ["C.Y.", "CYS", "Cyd", "cu yd"],
        ["m²", "M2", "m^2", "kvm"],
        ["EACH", "Ea", "stk."],
        ["Bag", "BAG."],
    ],
)
def test_spellings_of_one_unit_are_the_same(spellings):
    assert len(set(map(normal, spellings))) == 1


def test_units_of_different_size_stay_apart():
    apart = ["ft", "m", "SF", "SY", "CY", "m2", "m3", "ton", "tonn", "lb", "kg", "bag", ""]
    assert len(set(map(normal, apart))) == len(apart)


def test_lump_sums_and_allowances_are_told_from_measured_work():
    assert all(map(is_lump_sum, ["L.S.", "LSUM", "Lump Sum", "RS", "rund sum", "Dlr", "$", "kr"]))
    assert not any(map(is_lump_sum, ["EACH", "LF", "l", "SET", ""]))


def test_no_spelling_is_listed_under_two_units():
    for group in tomllib.loads(TABLE.read_text(encoding="utf-8")).values():
        for name, spellings in group.items():
            assert set(map(normal, [name, *spellings])) == {name}
