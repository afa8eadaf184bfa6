# Sluice's gate for GitLab. A merge request can edit a .gitlab-ci.yml in the bundle, so keep this
# file in another project that only maintainers can write, and name it as the bundle's CI/CD
# configuration file: gitlab.yml@GROUP/PROJECT. docs/team.md has the other settings.
workflow:
  rules:
    - if: $CI_MERGE_REQUEST_TARGET_BRANCH_NAME == "wiki"
    - if: $CI_COMMIT_BRANCH == "wiki" || $CI_COMMIT_BRANCH == "output"

gate:
  image: python:3.15
  variables:
    GIT_DEPTH: "0"
    # The merge request is only read, as git objects.
    GIT_CHECKOUT: "false"
  script:
    # Set SLUICE_PIN in the project's CI/CD variables to the address of Sluice's source at one
    # commit: git+https://HOST/PATH@COMMIT
    - |
      echo "$SLUICE_PIN" | grep -Eq '@[0-9a-f]{40}$' ||
        { echo "Set SLUICE_PIN to git+URL@COMMIT, with all 40 digits."; exit 1; }
      (cd / && python -m pip install --quiet "$SLUICE_PIN")
    - git fetch --quiet origin '+refs/heads/*:refs/remotes/origin/*'
    - |
      if [ -n "$CI_MERGE_REQUEST_IID" ]; then
        sluice gate --merge refs/remotes/origin/wiki "$CI_COMMIT_SHA"
      elif [ "$CI_COMMIT_BRANCH" = wiki ]; then
        sluice gate "$CI_COMMIT_BEFORE_SHA" "$CI_COMMIT_SHA"
      fi
    - sluice audit --recompute
