---
- name: Find the host's rails
  gpufleet.validation._fabric_seat:
  tags: [always]

- name: Test the fabric
  ansible.builtin.import_tasks: plan.yml
