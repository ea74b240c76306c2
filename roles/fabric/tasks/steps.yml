---
# Each step plans as many rounds as the results so far allow, and includes the next. Tags do not pass through an include.
- name: A step of the fabric check
  tags: [always]
  block:
    - name: Pair the hosts
      gpufleet.validation._fabric_plan:
      run_once: true # noqa: run-once[task]
      register: _gpufleet_fabric

    - name: Run the rounds
      ansible.builtin.include_tasks: round.yml
      loop: "{{ _gpufleet_fabric.rounds }}"
      loop_control:
        loop_var: _gpufleet_round

    - name: Take the next step
      ansible.builtin.include_tasks: steps.yml
      when: _gpufleet_fabric.rounds | length > 0
