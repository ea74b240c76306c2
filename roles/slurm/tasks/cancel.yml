---
- name: Give back the node of an interrupted run
  gpufleet.validation._slurm_node:
    step: cancel
  delegate_to: "{{ gpufleet_slurm_host | default(inventory_hostname, true) }}"
