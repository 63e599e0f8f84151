"""One file a format. Records read and write; they decide nothing."""
