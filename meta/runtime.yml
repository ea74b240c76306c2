---
requires_ansible: ">=2.19.0"
action_groups:
  gpufleet:
    - dcgm_diag
    - gpu_benchmark
    - gpu_facts
    - gpu_health_info
    - gpu_job
    - gpu_stress
    - job_triage_info
    - nccl_test
    - rdma_test
    - training_sim
