---
# The plan reads --tags itself, and a check that is not planned does nothing.
- name: Validate
  tags: [always]
  block:
    - name: Plan the run
      gpufleet.validation._plan:
      run_once: true # noqa: run-once[task]
      register: _gpufleet_run

    - name: Check health
      gpufleet.validation.gpu_health_info:
