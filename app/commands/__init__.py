"""Arguments, progress and messages; a file for each command."""
