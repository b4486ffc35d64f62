"""One module per command, named for it, each with a click `command`. They import late."""
