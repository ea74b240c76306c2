---
- name: Loads
  tags: [always]
  vars: {_gpufleet_brief: true}
  block:
    - name: Start the memory benchmark
      gpufleet.validation.gpu_benchmark:
        kind: memory
        wait: false

    - name: Collect the memory benchmark
      gpufleet.validation.gpu_job:
        check: memory

    - name: Start the compute benchmark
      gpufleet.validation.gpu_benchmark:
        kind: compute
        wait: false

    - name: Collect the compute benchmark
      gpufleet.validation.gpu_job:
        check: compute

    - name: Start the collectives
      gpufleet.validation.nccl_test:
        wait: false

    - name: Collect the collectives
      gpufleet.validation.gpu_job:
        check: nccl

    - name: Start the stress
      gpufleet.validation.gpu_stress:
        wait: false

    - name: Collect the stress
      gpufleet.validation.gpu_job:
        check: stress

    - name: Start the training
      gpufleet.validation.training_sim:
        wait: false

    - name: Collect the training
      gpufleet.validation.gpu_job:
        check: training

    - name: Start DCGM
      gpufleet.validation.dcgm_diag:
        wait: false

    - name: Collect DCGM
      gpufleet.validation.gpu_job:
        check: dcgm

    - name: Start perftest
      gpufleet.validation.rdma_test:
        wait: false

    - name: Collect perftest
      gpufleet.validation.gpu_job:
        check: rdma
