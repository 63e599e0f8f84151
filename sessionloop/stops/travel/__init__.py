"""Work that travels: `--send`, `take`, and what waits on the remote."""
