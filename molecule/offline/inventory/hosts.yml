---
all:
  hosts:
    here:
      ansible_connection: local
      ansible_python_interpreter: "{{ lookup('env', 'MOLECULE_SCENARIO_DIRECTORY') }}/python_without_a_network"
      scratch: "{{ lookup('env', 'MOLECULE_EPHEMERAL_DIRECTORY') }}"
      gpufleet_device: cpu
      gpufleet_install_bundle: "{{ scratch }}/bundle"
      gpufleet_install_torch_index: pip
      gpufleet_install_torch_version: 2.13.0
      # pip has no settings of its own there, and 0 means that it does not compile.
      gpufleet_environment: {PIP_CONFIG_FILE: /dev/null, PIP_FIND_LINKS: "", PIP_NO_COMPILE: "0"}
      gpufleet_tools_dir: "{{ scratch }}/tools"
