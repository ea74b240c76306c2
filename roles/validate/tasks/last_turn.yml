---
- name: Take a turn
  ansible.builtin.import_tasks: turn.yml

- name: Take another until the loads have ended
  ansible.builtin.include_tasks: last_turn.yml
  when: _gpufleet_loads.turns > 0
  tags: [always]
