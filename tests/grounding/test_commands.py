import hashlib
import os
import subprocess
import sys
from pathlib import Path

import pytest

from okf_tools.errors import EnvironmentFailed
from sluice.grounding import meaning

SCHEDULE = """\
line,section,code,description,unit,quantity,unit_price,amount
1,,616-1,Riprap,TON,1000,90,90000
2,,604-1,"Sidewalk, Concrete",SY,1000,80,80000
3,,621-1,Sodding,SY,5000,10,50000
"""
CASES = {
    "right": ("Use less riprap", 'codes = "616-"\nsections = "616"'),
    "unpriced": ("Seed instead of sodding", 'lines = "3"\nsections = "621"'),
    "other-line": ("Narrow the sidewalk", 'codes = "616-"\nsections = "604"'),
    "other-clause": ("Thin the riprap", 'codes = "616-"\nsections = "61"'),
    "unfound": ("Use less wickerwork", 'codes = "616-"\nsections = "616"'),
    "nothing": ("Use a smaller boiler", "refuse = true"),
    "not-refused": ("Omit the sidewalk", "refuse = true"),
}


@pytest.fixture(scope="module")
def bundle(tmp_path_factory, sluice):
    folder = tmp_path_factory.mktemp("grounding")
    (folder / "schedule.csv").write_text(SCHEDULE)
    (folder / "docs").mkdir()
    for ref in ("604.03", "616.05", "621.09"):
        page = f'---\ntype: Requirement\ntitle: Placing\nref: "{ref}"\n---\n\nIt shall be level.\n'
        (folder / "docs" / f"{ref}.md").write_text(page)
    mandate = (f'[[approach]]\nid = "{n}"\ntext = "{text}"\n' for n, (text, _) in CASES.items())
    (folder / "mandate.toml").write_text("".join(mandate))
    (folder / "key.toml").write_text("".join(f"[{n}]\n{key}\n" for n, (_, key) in CASES.items()))
    sluice(folder, "init", "road")
    sluice(folder / "road", "import", "schedule", "../schedule.csv")
    sluice(folder / "road", "import", "docs", "../docs")
    return folder / "road"


EVAL = ("eval", "grounding", "../mandate.toml", "../key.toml")


def test_eval_marks_each_approach_and_records_nothing(bundle, sluice, git):
    before = git(bundle, "for-each-ref").out
    result = sluice(bundle, *EVAL, "--json").json
    assert [row["result"] for row in result["approaches"]] == [
        *("grounded", "grounded", "wrong", "wrong", "missed", "refused", "wrong")
    ]
    assert (result["grounded"], result["to_ground"], result["wrong"]) == (2, 5, 3)
    assert git(bundle, "for-each-ref").out == before


def test_eval_scores_a_recorded_run_of_that_mandate_only(bundle, sluice):
    sluice(bundle, "run", "--mandate", "../mandate.toml", "--run-id", "asked")
    assert "2 of 5 grounded" in sluice(bundle, *EVAL, "--run", "asked").out
    sluice(bundle, "run", "--run-id", "free")
    assert "Name a run of this mandate" in sluice(bundle, *EVAL, "--run", "free", code=2).err


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[right]", "[rihgt]", "right, rihgt"),
        ("refuse = true", "refuse = false", "give `sections`"),
        ("[right]", "[right", "cannot be read as TOML"),
    ],
)
def test_a_faulty_key_is_refused(bundle, sluice, tmp_path, old, new, message):
    key = tmp_path / "key.toml"
    key.write_text((bundle.parent / "key.toml").read_text().replace(old, new))
    assert message in sluice(bundle, *EVAL[:3], key, code=2).err


def test_results_do_not_depend_on_the_hash_seed(bundle, sluice):
    command = [sys.executable, "-m", "sluice", *EVAL, "--json"]
    env = os.environ | {"PYTHONHASHSEED": "7"}
    other = subprocess.run(command, cwd=bundle, env=env, capture_output=True, text=True)
    assert other.stdout == sluice(bundle, *EVAL, "--json").out


@pytest.fixture
def hub(monkeypatch, tmp_path):
    """Stands in for the download, which serves whatever the test puts in the returned files."""
    files = {name: name.encode() for name in meaning.CHECKSUMS}

    def download(repository, name, *, revision, local_dir, token):
        assert (repository, revision, token) == (meaning.NAME, meaning.REVISION, False)
        if name not in files:
            raise ConnectionError("no route")
        Path(local_dir, name).parent.mkdir(exist_ok=True)
        Path(local_dir, name).write_bytes(files[name])

    monkeypatch.setattr(meaning, "folder", lambda: tmp_path / "model")
    monkeypatch.setattr("huggingface_hub.hf_hub_download", download)
    for name, data in files.items():
        monkeypatch.setitem(meaning.CHECKSUMS, name, hashlib.sha256(data).hexdigest())
    return files


def test_a_fetched_model_is_used_and_not_fetched_twice(hub, sluice, tmp_path, make):
    assert "sluice fetch-model" in make.finder([]).lacks
    sluice(tmp_path, "fetch-model")
    hub.clear()
    assert sluice(tmp_path, "fetch-model", "--json").json["model"] == meaning.NAME
    assert (make.finder([]).model, make.finder([]).lacks) == (meaning.NAME, None)


def test_a_failed_or_altered_download_installs_nothing(hub, sluice, tmp_path):
    hub["onnx/model_quantized.onnx"] = b"something else"
    assert "does not match its checksum" in sluice(tmp_path, "fetch-model", code=4).err
    hub.clear()
    assert "no route" in sluice(tmp_path, "fetch-model", code=4).err
    assert meaning.installed() is None


def test_a_damaged_model_is_named_when_it_is_needed(hub, make):
    (meaning.fetch() / "tokenizer.json").write_text("cut short")
    with pytest.raises(EnvironmentFailed, match="Run `sluice fetch-model` again"):
        make.finder(["Riprap"]).approach("Use less riprap")
