# Sluice's gate for GitHub. Save it as .github/workflows/sluice.yml on `wiki`, set the repository
# variable SLUICE_PIN, and make the `gate` job a required check. docs/team.md has the other settings.
name: Sluice

on:
  # Unlike pull_request, this runs the target's copy of this file. The pull request is only read,
  # as git objects: never check it out here.
  pull_request_target:
    types: [opened, synchronize, reopened, edited]
    branches: [wiki]
  push:
    branches: [wiki]
  # `output` has no workflows of its own, so a push to it starts nothing.
  schedule:
    - cron: "17 5 * * *"

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/setup-python@v6
        with:
          python-version: "3.15"

      - name: Install the pinned gate
        env:
          # The address of Sluice's source at one commit: git+https://HOST/PATH@COMMIT
          SLUICE_PIN: ${{ vars.SLUICE_PIN }}
        run: |
          echo "$SLUICE_PIN" | grep -Eq '@[0-9a-f]{40}$' ||
            { echo "Set SLUICE_PIN to git+URL@COMMIT, with all 40 digits."; exit 1; }
          python3 -m venv "$RUNNER_TEMP/sluice"
          "$RUNNER_TEMP/sluice/bin/pip" install --quiet "$SLUICE_PIN"

      - uses: actions/checkout@v5
        with:
          ref: wiki
          fetch-depth: 0

      - name: Judge the pull request
        if: github.event_name == 'pull_request_target'
        env:
          NUMBER: ${{ github.event.pull_request.number }}
          PROPOSED: ${{ github.event.pull_request.head.sha }}
        run: |
          git fetch --quiet origin "refs/pull/$NUMBER/head"
          "$RUNNER_TEMP/sluice/bin/sluice" gate --merge refs/remotes/origin/wiki "$PROPOSED"

      - name: Judge the push
        if: github.event_name == 'push'
        env:
          BEFORE: ${{ github.event.before }}
          AFTER: ${{ github.event.after }}
        run: |
          "$RUNNER_TEMP/sluice/bin/sluice" gate "$BEFORE" "$AFTER"

      - name: Audit both branches
        run: |
          "$RUNNER_TEMP/sluice/bin/sluice" audit --recompute
