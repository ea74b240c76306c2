---
a GPU that has lost speed, by less than its reference would show:
  vars: {checks: memory}
  common: {tools: [nvbandwidth]}
  hosts: {a: {}}
  maintenance: {a: {gpu: {0: {sim.hbm: 2750}}}}
  expect: {a: [warn regression on gpu0]}
a new GPU and a new driver:
  vars: {checks: health}
  hosts: {a: {}}
  maintenance: {a: {gpu: {0: {uuid: GPU-00000000-0000-0000-0000-000000000001}}, nvml: {driver: 580.126.09}}}
  notes: {a: [part-replaced on gpu0, config-changed on host]}
