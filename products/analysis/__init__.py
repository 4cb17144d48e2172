"""Brings findings, votes and totals up to date with the texts."""
