"""Referees and managers, in both directions: adapters over one Session."""
