---
- name: Run the rounds
  ansible.builtin.include_tasks: round.yml
  loop: "{{ _gpufleet_fabric.rounds }}"
  loop_control:
    loop_var: _gpufleet_round
  tags: [always]

- name: Plan the next step
  ansible.builtin.import_tasks: plan.yml
