"""The database: every fact lives here, and messages only wake workers."""
