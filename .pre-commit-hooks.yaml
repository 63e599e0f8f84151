# pre-commit runs no entry for a release tag, so each clone needs `sessionloop install git` too. See docs/install.md.
- id: sessionloop
  name: sessionloop push gate
  description: Refuse a push that holds a secret or a conflict, or leaves a change half applied.
  entry: sessionloop hook git pre-commit
  language: python
  stages: [pre-push]
  pass_filenames: false
  always_run: true
  verbose: true
  minimum_pre_commit_version: "3.2.0"
