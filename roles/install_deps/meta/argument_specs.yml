---
# Made by `make docs`. Change the source, not this file.
argument_specs:
  main:
    short_description: Install torch, RDMA packages and your own tools
    options:
      gpufleet_install_state:
        type: raw
        description: 'C(absent) removes what was put in the tools folder. Choices: present, absent. Default: C(present).'
      gpufleet_install_python:
        type: raw
        description: The interpreter to make the virtual environment from. By default, Ansible's.
      gpufleet_install_torch_version:
        type: raw
        description: A release of torch, such as C(2.11.0). By default, the newest of its build.
      gpufleet_install_torch_index:
        type: raw
        description: The index to take torch from, where C({build}) stands for the chosen one. C(pip) means pip's
          own settings.
      gpufleet_install_transformers:
        type: raw
        description: 'Install transformers too. Default: C(false).'
      gpufleet_install_packages:
        type: raw
        description: 'Install the distribution''s packages, which takes root. Default: C(true).'
      gpufleet_install_openmpi:
        type: raw
        description: 'Install OpenMPI too. Default: C(false).'
      gpufleet_install_dcgm:
        type: raw
        description: 'Install DCGM too, from a repository that the host has. Default: C(false).'
      gpufleet_install_bundle:
        type: raw
        description: A folder on the controller, which C(bundle.yml) fills, to install from offline.
      gpufleet_tools:
        type: raw
        description: Your own builds of nccl-tests and the like, as packages, archives or git commits.
      gpufleet_tools_dir:
        type: raw
        description: 'Vendor tools are looked for in this folder''s C(bin/), then on PATH. Default: C(/opt/gpufleet).'
      gpufleet_device:
        type: raw
        description: 'C(cpu) is a rehearsal: the same workloads at tiny sizes, judged on correctness alone. Choices:
          cuda, cpu. Default: C(cuda).'
      gpufleet_environment:
        type: raw
        description: Extra environment for probes and jobs, such as C(NCCL_*) or C(LD_LIBRARY_PATH).
    examples: "- hosts: new_rack\n  become: true\n  roles: [gpufleet.validation.install_deps]\n"
