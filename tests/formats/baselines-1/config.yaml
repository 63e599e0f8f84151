checks:
  count: echo 3
  flaky: {run: "echo 1 failed; exit 1", compare: exit}
