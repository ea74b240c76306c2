---
- name: Cancel loads
  hosts: all
  gather_facts: false
  tasks:
    - name: End the load that gpufleet is running
      gpufleet.validation.gpu_job:
        state: cancelled
