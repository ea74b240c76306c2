"""Passive readings of one host. Nothing here changes a setting or judges a value."""
