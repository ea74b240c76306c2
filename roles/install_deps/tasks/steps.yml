---
# The plan has only the steps that are still to do.
- name: Run each step
  ansible.builtin.command:
    argv: "{{ item.argv }}"
  environment: "{{ gpufleet_environment | default({}, true) | combine(item.environment) }}"
  loop: "{{ _gpufleet_steps }}"
  loop_control:
    label: "{{ item.what }}"
    break_when: _gpufleet_step is failed
  register: _gpufleet_step
  changed_when: true
  when: not ansible_check_mode

- name: Say what would be done
  ansible.builtin.debug:
    msg: "would {{ _gpufleet_steps | map(attribute='what') | join(', then ') }}"
  changed_when: true
  when: ansible_check_mode and _gpufleet_steps | length > 0
