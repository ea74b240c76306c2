---
- name: A round of the fabric check
  tags: [always]
  block:
    - name: Start round {{ _gpufleet_round }}
      gpufleet.validation._fabric_round:
        round: "{{ _gpufleet_round }}"
        may_start: "{{ _gpufleet_fabric.stage != 'pending' }}"

    - name: Collect round {{ _gpufleet_round }}
      gpufleet.validation._fabric_round:
        round: "{{ _gpufleet_round }}"
        collect: true
