---
# What each profile runs, and the variables (without their prefix) that it gives another default.
sweep:
  checks: [facts, health]
standard:
  checks: [facts, health, memory, compute, nccl, stress, training, rdma, fabric]
acceptance:
  checks: [facts, health, memory, compute, nccl, stress, training, dcgm, rdma, fabric]
  defaults: {stress_duration_s: 600, dcgm_level: 3, dcgm_required: false}
fabric:
  checks: [health, fabric]
triage:
  checks: [health, triage]
