---
# The plan reads --tags itself, and a check that is not planned does nothing.
- name: Begin
  tags: [always]
  block:
    - name: Plan the run
      gpufleet.validation._plan:
      run_once: true # noqa: run-once[task]
      register: _gpufleet_run

    - name: Check health
      gpufleet.validation.gpu_health_info:
      vars: {_gpufleet_brief: true}

    - name: Gather the job's evidence
      gpufleet.validation.job_triage_info:
      vars: {_gpufleet_brief: true}

    - name: Ask the scheduler
      ansible.builtin.include_tasks: before_load.yml
      when: _gpufleet_run.planned.has_hooks
