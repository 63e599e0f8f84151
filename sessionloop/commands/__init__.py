"""One file a command: parse the arguments, call one flow, render its result."""
