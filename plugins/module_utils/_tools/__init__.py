"""One file for each vendor tool: its command line, and a pure parser of its output."""
