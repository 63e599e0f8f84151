"""Plain frozen values, with no I/O. One file an idea, so that a hook loads only what it needs."""
