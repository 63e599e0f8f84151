"""An event comes in, and a flow is called."""
