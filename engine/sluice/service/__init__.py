"""Sluice for other programs: an HTTP service, an MCP server and a webhook."""
