---
- name: Triage
  tags: [always]
  block:
    - name: Plan the run
      gpufleet.validation._plan:
        profile: triage
      run_once: true # noqa: run-once[task]
      register: _gpufleet_run

    - name: Check health
      gpufleet.validation.gpu_health_info:
      vars: {_gpufleet_brief: true}

    - name: Gather the job's evidence
      gpufleet.validation.job_triage_info:
      vars: {_gpufleet_brief: true}
