---
- name: Report
  tags: [always]
  block:
    # Registering over the plan's result ends the run, so that later tasks store nothing in its folder.
    - name: Write the report
      gpufleet.validation._report:
      run_once: true # noqa: run-once[task]
      register: _gpufleet_run

    # Without our prefix: AWX passes it to the next job as a variable, where gpufleet would refuse it as unknown.
    - name: Publish the result
      ansible.builtin.set_stats:
        data:
          fleet_validation: "{{ _gpufleet_run.stats }}"
        aggregate: false
      run_once: true # noqa: run-once[task]

    - name: Give the host back
      ansible.builtin.include_tasks: after_load.yml
      when: _gpufleet_hooks.run | default(none) == _gpufleet_run.stats.run_id

    # One message for all: Ansible prints a long error for each different one, which would bury the summary.
    - name: Fail the bad hosts
      ansible.builtin.fail:
        msg: This host did not pass. The summary above says why.
      when: inventory_hostname in _gpufleet_run.failing
