---
- name: Fabric
  tags: [always]
  block:
    - name: Plan the run
      gpufleet.validation._plan:
        profile: fabric
      run_once: true # noqa: run-once[task]
      register: _gpufleet_run

    - name: Check health
      gpufleet.validation.gpu_health_info:
      vars: {_gpufleet_brief: true}

    - name: Ask the scheduler
      ansible.builtin.include_role:
        name: gpufleet.validation.validate
        tasks_from: before_load.yml
      when: _gpufleet_run.planned.has_hooks

    - name: Check the fabric
      ansible.builtin.import_tasks: check.yml
