---
all:
  hosts:
    here:
      ansible_connection: local
      ansible_python_interpreter: "{{ ansible_playbook_python }}"
      scratch: "{{ lookup('env', 'MOLECULE_EPHEMERAL_DIRECTORY') }}"
      gpufleet_device: cpu
      gpufleet_install_torch_index: pip
      gpufleet_install_torch_version: 2.13.0
      gpufleet_environment: {PIP_NO_COMPILE: "0"} # to pip, 0 means that it does not compile
      gpufleet_tools_dir: "{{ scratch }}/tools"
      gpufleet_work_dir: "{{ scratch }}/work"
      gpufleet_output_dir: "{{ scratch }}/reports"
