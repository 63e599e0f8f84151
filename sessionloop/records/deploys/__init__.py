"""The deploy log: what was deployed where, in this clone and on the remote."""
