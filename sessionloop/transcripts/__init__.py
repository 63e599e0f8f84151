"""Streaming readers for the transcripts of coding agents. Every host gives the same events."""
