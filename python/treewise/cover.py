"""Exact cover with colours."""
