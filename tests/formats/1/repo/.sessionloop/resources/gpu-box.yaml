sessionloop: 1
name: gpu-box
clone: 01814089
added: '2026-03-01T09:00:00+00:00'
check: echo running
teardown: delete-vm gpu-box
until: '2026-03-09T23:59:59+00:00'
