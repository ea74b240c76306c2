---
# What each profile runs, and the variables (without their prefix) that it gives another default.
sweep:
  checks: [facts, health]
standard:
  checks: [facts, health, memory, compute, nccl, stress, training]
acceptance:
  checks: [facts, health, memory, compute, nccl, stress, training, dcgm]
  defaults: {stress_duration_s: 600, dcgm_level: 3, dcgm_required: false}
triage:
  checks: [health, triage]
