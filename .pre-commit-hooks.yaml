# For a bundle that manages its hooks with pre-commit or prek. See docs/team.md.
- id: sluice-gate
  name: Sluice's gate
  description: Judges staged verdicts on a review branch, and every commit on wiki.
  entry: sluice-hook pre-commit
  language: python
  stages: [pre-commit, pre-merge-commit]
  # Neither tool passes deleted files, so the hook reads the index itself.
  always_run: true
  pass_filenames: false
