def test_a_bundle_in_dot_okf_is_found_from_the_folder_above(write, sluice):
    root = write({".okf/index.md": "* [a](/a.md)\n", ".okf/a.md": "No type.\n"}).root
    findings = sluice(root, "check", "--json", code=1).json["findings"]
    assert [(each["rule"], each["path"]) for each in findings] == [("missing-type", "a.md")]


def test_before_the_first_commit_every_staged_finding_is_new(write, sluice, git):
    root = write({"a.md": "No type.\n"}).root
    git(root, "init")
    git(root, "add", ".")
    assert (
        sluice(root, "check", "--staged", "--since", "HEAD", "--json", code=1).json["errors"] == 1
    )
    sluice(root, "check", "--since", "typo", code=2)


def test_outside_git_there_is_nothing_staged_to_check(write, page, sluice):
    said = sluice(write({"a.md": page()}).root, "check", "--staged", code=2).err
    assert "has no revisions and nothing staged" in said
