---
# What each profile runs, and the variables (without their prefix) that it gives another default.
sweep:
  checks: [facts, health]
standard:
  checks: [facts, health]
acceptance:
  checks: [facts, health]
