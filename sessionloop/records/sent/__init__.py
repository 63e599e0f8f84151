"""Work that was sent through a remote: its format, and what this clone has sent, taken and seen."""
