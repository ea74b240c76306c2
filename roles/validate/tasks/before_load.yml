---
- name: Before the loads
  tags: [always]
  block:
    - name: Find what is to happen around this host's loads
      gpufleet.validation._hooks:
      register: _gpufleet_hooks

    - name: Ask Slurm
      ansible.builtin.include_role:
        name: gpufleet.validation.slurm
      when: _gpufleet_hooks.slurm is defined

    - name: Run your own tasks
      ansible.builtin.include_tasks:
        file: "{{ _gpufleet_hooks.before_load }}"
        apply:
          tags: [always]
      when: _gpufleet_hooks.before_load is defined
  rescue:
    - name: Keep load off the host
      gpufleet.validation._hooks:
        hold: "gpufleet_before_load failed: {{ ansible_failed_result.msg | default('see the output of the run') }}"
