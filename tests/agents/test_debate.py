import io
from dataclasses import replace

import pytest

from okf_tools.git import Repo
from sluice.agents.choices import Choices
from sluice.agents.scripted import scripted_proposer
from sluice.grounding.lead import Lead
from sluice.knowledge.wiki import Wiki
from sluice.proposals.approach import Approach
from sluice.recall.memory import Memory
from sluice.runs.bench import Bench, Brief
from sluice.runs.planning import brief

FIGURES = ("id", "outcome", "lines", "requirement", "saving")


def first(result):
    return result.json["proposals"][0]


def test_the_first_options_give_the_builtin_figures_and_a_ruling(project):
    builtin = project.run("dig pipe piles").json["proposals"]
    agents = project.scripted("dig pipe piles").json["proposals"]
    assert [[p[key] for key in FIGURES] for p in agents] == [
        [p[key] for key in FIGURES] for p in builtin
    ]
    assert [p["judgements"]["checker"]["result"] for p in agents] == ["passed", "passed", "not run"]
    assert {call["approach"] for call in project.stored("debate", "r2")["calls"]} == {"dig", "pipe"}
    assert project.stored("run", "r2")["proposer"] == "scripted"


def test_a_parse_failure_is_recorded_and_its_reason_goes_into_the_retry(project):
    result = project.scripted(
        "dig",
        'to = "lines"\ntext = "The first, I think"',
        'to = "lines"\nchoice = "999"',
        "to = 'clause'\ntext = '''Hm</think>```json\n{\"choice\": 220.04}\n```'''",
    )
    assert (first(result)["outcome"], first(result)["requirement"]["ref"]) == (
        "validated",
        "220.04",
    )
    _, second, third = project.prompts("lines")
    assert "it is not JSON" in second
    assert "'999' is not one of: 1" in third
    assert "it is not JSON" not in third
    assert [e["reply"] for e in project.stored("unparsed")["entries"]] == [
        "The first, I think",
        '{"choice": "999"}',
    ]


def test_a_checker_with_no_readable_ruling_says_no(project):
    result = project.scripted("dig", 'to = "ruling"\ntext = "Sound!"\nalways = true')
    judged = first(result)["judgements"]
    assert (judged["validator"]["result"], judged["checker"]["result"]) == ("passed", "rejected")
    assert (first(result)["outcome"], result.json["branch"]) == ("rejected", None)
    assert len(project.prompts("ruling")) == 3


def test_an_objection_reaches_the_proposer_and_the_debate_ends_at_its_cap(project):
    objection = 'to = "ruling"\nchoice = "wrong clause"\nreason = "Try another"\nalways = true'
    result = project.scripted("dig", objection, flags=("--max-rounds", 2))
    assert first(result)["outcome"] == "rejected"
    assert [t["role"] for t in project.stored("debate")["turns"]] == ["proposer", "checker"] * 2
    before, after = project.prompts("clause")
    assert "Try another" in after
    assert after.count("\n- ") == before.count("\n- ") - 1


def test_a_rejection_by_code_informs_the_next_attempt(project, page):
    rule = page("105.01", "Limits", "Large pipe shall stay.", 'forbids: {codes: ["510-200"]}\n')
    project.commit({"requirements/105.01.md": rule})
    proposal = first(project.scripted("pipe"))
    assert (proposal["outcome"], [n["line"] for n in proposal["lines"]]) == ("validated", ["2"])
    assert ["105.01 forbids" in asked for asked in project.prompts("lines")] == [False, True]
    assert len(project.prompts("ruling")) == 1
    assert project.stored(f"proposals/{proposal['id']}")["attempts"] == 2


@pytest.mark.parametrize(("always", "lines"), [("true", []), ("false", ["1"])])
def test_a_line_that_the_bundle_does_not_bear_out_is_never_validated(project, always, lines):
    repo = Repo(project.root)
    wiki = Wiki(repo, repo.tip("wiki"))
    ranked = brief(Approach(id="dig", text="Reduce the common excavation"), wiki)
    candidates = (*ranked.lead.candidates, (wiki.schedule["4"],))
    offered = replace(ranked, lead=replace(ranked.lead, candidates=candidates))
    script = project.file("s.toml", f'[[reply]]\nto = "lines"\nchoice = "4"\nalways = {always}')
    work = scripted_proposer(script).propose([offered], Bench(wiki, Memory(), "scripted"))
    proposal = work.proposals["dig"]
    assert [line.line for line in proposal.lines] == lines
    assert (proposal.outcome == "validated") == bool(lines)
    assert lines or "The model chose line 4" in proposal.reason


@pytest.mark.parametrize(("capable", "borne_out"), [(False, []), (True, ["4"])])
def test_only_a_capable_model_settles_the_rankings_doubt(project, capable, borne_out):
    repo = Repo(project.root)
    wiki = Wiki(repo, repo.tip("wiki"))
    manholes, surveying = wiki.schedule["4"], wiki.schedule["5"]
    approach = Approach(id="a", text="Build fewer access shafts")
    unsure = Brief(approach, Lead(approach.text, doubt="Unsure.", candidates=((manholes,),)))
    choices = Choices(unsure, Bench(wiki, Memory(), "scripted"), capable)
    assert [line.line for line in choices.confirm([manholes]).lines] == borne_out
    assert choices.confirm([surveying]).lines == ()


def test_a_model_may_choose_another_line_that_the_approach_names(project):
    added = "6,,520-6,Riprap Class 2,TON,900,100,90000\n7,,520-7,Riprap Class 1,TON,100,100,10000\n"
    schedule = (project.root / "costs/schedule.csv").read_text()
    project.commit({"costs/schedule.csv": schedule + added})
    repo = Repo(project.root)
    wiki = Wiki(repo, repo.tip("wiki"))
    large, small = wiki.schedule["6"], wiki.schedule["7"]
    approach = Approach(id="a", text="Use less riprap")
    offered = Brief(approach, Lead(approach.text, (large,), candidates=((large,), (small,))))
    script = project.file("s.toml", '[[reply]]\nto = "lines"\nchoice = "7"')
    work = scripted_proposer(script).propose([offered], Bench(wiki, Memory(), "scripted"))
    assert (work.proposals["a"].outcome, work.proposals["a"].lines) == ("validated", (small,))


def test_a_verdict_reaches_the_next_prompts_and_its_measure_costs_no_tokens(project, sluice):
    manhole = first(project.scripted("manhole"))["id"]
    sluice(project.root, "decide", manhole, "rejected", "--rationale", "Crews need access: ZEBRA")
    sluice(project.root, "promote", "r1")
    assert project.scripted("manhole").json["tokens"] == 0
    other = (
        '[[approach]]\nid = "b"\ntext = "No manholes"\nchange = [{lever = "remove", line = "4"}]'
    )
    project.scripted("", flags=("--mandate", project.file("other.toml", other)))
    assert "ZEBRA" not in "".join(project.prompts())
    assert "ZEBRA" in project.prompts(run="r3")[0]


def test_an_experts_note_reaches_only_its_approach_and_is_bounded(project):
    note = "---\ntype: Feedback\nkind: context\nauthor: a@example.org\napproach: dig\n---\n"
    project.commit({"feedback/rock.md": note + "BEDROCK is near. " * 200})
    project.scripted("dig manhole")
    dig, manhole = project.prompts("lines")
    assert 0 < dig.count("BEDROCK") < 30
    assert "BEDROCK" not in manhole


def test_prompts_do_not_grow_with_the_bundle(project, page):
    sizes = []
    for run, count in (("r1", 13), ("r2", 300)):
        text = "Excavation of this kind shall be kept dry at all times."
        project.commit(
            {f"requirements/x{n}.md": page(f"220.{n + 100}", "Dry", text) for n in range(count)}
        )
        project.scripted("dig")
        sizes.append(sum(map(len, project.prompts(run=run))))
    assert sizes[1] <= sizes[0] * 1.02


def call(tool, arguments):
    return f'to = "tools"\ntool = "{tool}"\narguments = {{ {arguments} }}'


def test_tools_refuse_each_shortcut_and_name_the_valid_choices(project):
    haul = 'name = "220.04", quote = "Excavation shall be hauled on the approved routes only."'
    result = project.scripted(
        "dig",
        call("choose_lines", 'lines = ["77"]'),
        call("cost_lines", 'query = "surveying"'),
        call("choose_lines", "lines = [5]"),
        call("choose_lines", "lines = [1]"),
        call("declare_requirement", haul),
        'to = "tools"\ntext = "Done: the saving is 1,000,000."',
        call("read_concept", 'name = "220.09"'),
        call(
            "declare_requirement", 'name = "220.09", quote = "will be paid for by the cubic yard"'
        ),
        call("read_concept", 'name = "220.04"'),
        call("declare_requirement", haul),
        flags=("--drive", "tools"),
    )
    results = [entry["result"] for entry in project.stored("tool_calls")["entries"]]
    assert [at for at, said in enumerate(results) if said.startswith("Refused")] == [0, 2, 4, 6]
    assert "Choose from 1" in results[0]
    assert "requirements/220.03.md" in results[6]
    assert first(result)["requirement"]["ref"] == "220.04"
    assert first(result)["saving"] == first(project.run("dig"))["saving"]


def test_an_endless_tool_loop_ends_at_the_cap(project):
    endless = call("search", 'query = "pipe"') + "\nalways = true"
    flags = ("--drive", "tools", "--max-tool-calls", 3)
    stop = project.scripted("dig", endless, flags=flags, code=3).json["stop"]
    assert (stop["kind"], stop["limit"], stop["observed"]) == ("tool_calls", 3, 3)
    assert len(project.stored("tool_calls")["entries"]) == 3


def test_a_review_approves_revises_and_drops_and_the_end_of_input_is_no_consent(
    project, monkeypatch
):
    monkeypatch.setattr("sys.stdin", io.StringIO("\nrevise Mind the ROCK\napprove\ndrop\n"))
    result = project.scripted("dig pipe manhole", flags=("--proposal-review",), code=130)
    assert [p["outcome"] for p in result.json["proposals"]] == ["validated", "rejected"]
    assert project.stored("coverage")["rows"][2]["status"] == "not reached"
    assert "Mind the ROCK" in project.prompts("lines")[1]
    assert [e["approved"] for e in project.stored("reviews")["entries"]] == [False, True, False]


def test_exploring_adds_grounded_approaches_under_a_reviewed_plan(project, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("revise Look at DRAINS\napprove\n"))
    result = project.scripted(
        "dig",
        'to = "next"\nchoice = "4"',
        'to = "suggest"\ntext = "Use fewer manholes"',
        'to = "suggest"\ntext = "Dig less and save 30%"',
        'to = "suggest"\ntext = "Shorten the bridge piles"',
        flags=("--explore", "--explore-rounds", 2, "--plan-review"),
    )
    assert [(p["approach"], p["outcome"]) for p in result.json["proposals"]] == [
        ("dig", "validated"),
        ("explored-1", "validated"),
        ("explored-2", "unsupported"),
    ]
    assert "the figure 30 is not in the line" in project.prompts("suggest")[-1]
    assert "Look at DRAINS" in project.prompts("plan")[1]
    calls = project.stored("debate")["calls"]
    assert result.json["tokens"] == sum(c["tokens_in"] + c["tokens_out"] for c in calls)


def test_a_plan_that_nobody_approved_is_not_followed(project, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO(""))
    project.scripted("dig", flags=("--explore", "--plan-review"), code=130)
    assert [call["topic"] for call in project.stored("debate")["calls"]] == ["plan"]
