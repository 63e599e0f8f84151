name: sessionloop gate
description: Refuse commits that hold a secret or a conflict or delete a decision, and show the branch's handoff.
branding:
  icon: shield
  color: gray-dark

inputs:
  range:
    description: The commits to check, as A..B. By default, those of the pull request, push or merge group.
    default: ""
  run-checks:
    description: With true, approve and run the checks of the decisions whose files have changed. They are the repo's code.
    default: "false"
  path:
    description: Where the repo is checked out, relative to the workspace.
    default: "."
  python:
    description: A Python of version 3.11 or later. By default, the first that is found on PATH.
    default: ""
  token:
    description: Fetches the history, if the checkout kept no credentials.
    default: ${{ github.token }}

# In a container job, bash may be missing, and only the variables have the container's paths: github.action_path and
# runner.temp have the host's.
runs:
  using: composite
  steps:
    - name: Install sessionloop
      shell: sh
      env:
        INPUT_PYTHON: ${{ inputs.python }}
      run: sh "$GITHUB_ACTION_PATH/scripts/action/install"
    - name: Run the push gate
      shell: sh
      env:
        INPUT_RANGE: ${{ inputs.range }}
        INPUT_RUN_CHECKS: ${{ inputs.run-checks }}
        INPUT_PATH: ${{ inputs.path }}
        INPUT_TOKEN: ${{ inputs.token }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
        PULL_REQUEST_HEAD: ${{ github.event.pull_request.head.sha }}
        PUSH_BEFORE: ${{ github.event.before }}
        MERGE_GROUP_BASE: ${{ github.event.merge_group.base_sha }}
      run: sh "$GITHUB_ACTION_PATH/scripts/action/gate"
