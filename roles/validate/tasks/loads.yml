---
- name: Loads
  tags: [always]
  timeout: 0
  any_errors_fatal: false
  block:
    - name: Run the loads that come before the stress
      gpufleet.validation._advance:
        phase: early_loads
      register: _gpufleet_loads

    - name: Take turns until those have ended
      ansible.builtin.import_tasks: turns.yml

    - name: Start the stress
      gpufleet.validation._advance:
        phase: joint_start

    - name: Run the other loads
      gpufleet.validation._advance:
        phase: other_loads
      register: _gpufleet_loads

    - name: Take turns until all have ended
      ansible.builtin.import_tasks: turns.yml
  rescue:
    - name: Go on without the host
      ansible.builtin.import_tasks: give_up.yml
