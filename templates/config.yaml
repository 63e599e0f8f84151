# Settings for sessionloop. Every key is optional; docs/config.md in its repo lists them all.

# Where decisions go: a file, or a folder of ADRs.
ledger: DECISIONS.md

# `sessionloop init --team` sets the layout in which pull requests never conflict. If the branch that they are
# merged into is not the remote's default one, name it, or in a fork `upstream/develop`.
# trunk: develop

# Ordinary uncommitted changes `warn` at a wrap, or `refuse` it.
dirty: warn

# What `drift` runs. Each person approves these once, with `sessionloop trust`.
# checks:
#   tests: {run: pytest -q, compare: exit, timeout: 120}
#   rows: {run: ./count-rows, compare: number, tolerance: 5%}
#   region: {run: ./region, expect: eu-west-1}
#   infra: {preset: terraform, dir: infra}

# Commands that must succeed and print nothing before a wrap or a push.
# gates:
#   stray-vms: {run: ./list-temporary-vms}

# Any rule can be block, warn or off, and single findings can be allowed.
# rules: {stale-handoff: off}
# allow: {paths: [tests/keys/**], fingerprints: []}

# Pushes to these refs, and these commands when an agent runs them, must pass the deploy gate.
# deploy_refs: [refs/heads/production]
# deploy_commands: [helm upgrade]

# Or give each place its own refs, commands, checks and baselines, and share what is live through the remote.
# targets:
#   prod: {env: {STAGE: prod}, refs: [production], commands: [./deploy.sh prod]}
#   staging: {env: {STAGE: staging}, commands: [./deploy.sh staging], scratch: true}
# share_deploys: true
