---
- name: Report
  tags: [always]
  block:
    # Registering over the plan's result ends the run, so that later tasks store nothing in its folder.
    - name: Write the report
      gpufleet.validation._report:
      run_once: true # noqa: run-once[task]
      register: _gpufleet_run

    # One message for all: Ansible prints a long error for each different one, which would bury the summary.
    - name: Fail the bad hosts
      ansible.builtin.fail:
        msg: This host did not pass. The summary above says why.
      when: inventory_hostname in _gpufleet_run.failing
