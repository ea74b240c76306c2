---
# A rack of 8-GPU H100 servers would say this. docs/variables.md lists every variable.
#
# ansible_become: true # the kernel log needs root on most systems
# gpufleet_rack: A12
# gpufleet_expected_gpus: 8
# gpufleet_expected_model: h100-sxm
# gpufleet_expected_rdma_ports: 8
# gpufleet_expected_rdma_gbit_s: 400
