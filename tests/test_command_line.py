import os
import subprocess
import sys
from pathlib import Path

import click
import pytest

import sluice.cli.commands
from sluice.cli import sluice as root


def commands(group=root, path=()):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        if isinstance(command, click.Group):
            yield from commands(command, (*path, name))
        else:
            yield " ".join((*path, name)), command


MODULES = Path(sluice.cli.commands.__file__).parent.glob("[a-z]*.py")


def test_the_help_lists_every_command_whole(sluice, tmp_path):
    listed = sluice(tmp_path, "--help").out
    for module in MODULES:
        assert f"\n  {module.stem.rstrip('_').replace('_', '-')} " in listed
    assert "...\n" not in listed.partition("Start:")[2]


@pytest.mark.parametrize("name", dict(commands()))
def test_each_commands_help_has_an_example_of_it(name, sluice, tmp_path):
    example = sluice(tmp_path, *name.split(), "--help").out.partition("Example")[2]
    assert name in example


def test_the_help_loads_no_heavy_library():
    script = (
        "import sys; from sluice.cli import sluice; "
        "sluice(['--help'], standalone_mode=False); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "click" in loaded
    assert not {"numpy", "pydantic", "rich", "yaml", "agent_framework"} & set(loaded)


def test_the_shell_can_complete_a_command():
    words = {"_SLUICE_COMPLETE": "bash_complete", "COMP_WORDS": "sluice pro", "COMP_CWORD": "1"}
    offered = subprocess.check_output([sys.executable, "-m", "sluice"], env=os.environ | words)
    assert offered.split() == [b"plain,promote"]


def test_an_expected_error_is_a_message_and_a_status_and_one_json_object(sluice, tmp_path):
    result = sluice(tmp_path, "run", "--json", code=2)
    assert "git repository" in result.json["error"]
    assert result.err.startswith("Error: ")
