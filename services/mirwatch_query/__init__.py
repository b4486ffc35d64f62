"""Query: answers, jobs, the HTTP API and the pages."""
