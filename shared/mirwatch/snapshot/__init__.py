"""A published model: its arrays, the files that hold them, and the archive of versions."""
