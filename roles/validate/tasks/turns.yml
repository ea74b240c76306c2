---
# With more hosts than forks, a host gives up its fork while its job runs. An include costs a process for each host, so
# one brings in the turns of all the loads.
- name: Take a turn for each load
  ansible.builtin.include_tasks:
    file: "{{ 'turn.yml' if _gpufleet_turns_left > 1 else 'last_turn.yml' }}"
  loop: "{{ range(_gpufleet_loads.turns | default(0), 0, -1) | list }}"
  loop_control:
    loop_var: _gpufleet_turns_left
