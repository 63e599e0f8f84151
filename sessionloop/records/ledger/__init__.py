"""The decision ledger, in whatever style the repo already keeps it."""
