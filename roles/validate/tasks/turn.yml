---
- name: A turn
  tags: [always]
  block:
    - name: Wait for the first host's load
      gpufleet.validation._wait:
      run_once: true # noqa: run-once[task]

    - name: Collect the load and start the next
      gpufleet.validation._advance:
        phase: "{{ _gpufleet_loads.phase }}"
      register: _gpufleet_loads
