"""One file a use case. A flow returns a result; it never prints or exits."""
