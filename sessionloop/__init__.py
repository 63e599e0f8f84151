"""sessionloop. The command line and the files are the interface; every module here is internal."""

__version__ = "0.2.0"
