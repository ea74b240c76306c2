---
GSP timeout: {log: ["NVRM: Xid ({gpu1.xid}): 119, pid=1, Timeout after 6s"], expect: [fail gsp-failure on gpu1]}
GSP error that needs a reboot:
  gpu: {1: {field.230: 2}}
  log: ["NVRM: Xid ({gpu1.xid}): 120, GSP task exception"]
  expect: [fail gsp-failure on gpu1]
  action: reboot
old GSP timeout on a GPU at ease:
  log: [{line: "NVRM: Xid ({gpu1.xid}): 119, Timeout", ago_s: 400000}]
  expect: [warn gsp-failure on gpu1]
old GSP timeout on a GPU that wants a reset:
  gpu: {1: {field.230: 1}}
  log: [{line: "NVRM: Xid ({gpu1.xid}): 119, Timeout", ago_s: 400000}]
  expect: [fail gsp-failure on gpu1]
context switch timeout: {log: ["NVRM: Xid ({gpu7.xid}): 109, Ch 00000010"], expect: [fail gpu-firmware-halt on gpu7]}
old drivers leave out PCI: {log: ["NVRM: Xid (0000:db:00): 62, 0c83(1844)"], expect: [fail gpu-firmware-halt on gpu7]}
recovery named only in the log:
  gpu: {2: {field.230: null}}
  log: ["NVRM: Xid ({gpu2.xid}): 154, GPU recovery action changed from 0x0 (None) to 0x2 (Node Reboot Required)"]
  expect: [fail recovery-action-pending on gpu2]
  action: reboot
recovery that went back to None:
  gpu: {2: {field.230: null}}
  log:
    - "NVRM: Xid ({gpu2.xid}): 154, GPU recovery action changed from 0x0 (None) to 0x1 (GPU Reset Required)"
    - "NVRM: Xid ({gpu2.xid}): 154, GPU recovery action changed from 0x1 (GPU Reset Required) to 0x0 (None)"
  notes: [xid-reported on gpu2]
unknown Xid: {log: ["NVRM: Xid ({gpu0.xid}): 199, something new"], expect: [warn xid-reported on gpu0]}
InfoROM wear notice: {log: ["NVRM: Xid ({gpu0.xid}): 93, wear"], notes: [xid-reported on gpu0]}
a program's own fault:
  log:
    - {line: "NVRM: Xid ({gpu0.xid}): 13, Graphics SM Warp Exception on (GPC 1, TPC 2, SM 0)", times: 300}
    - "NVRM: Xid ({gpu0.xid}): 43, pid=7, name=python, Ch 00000008"
    - "NVRM: Xid ({gpu0.xid}): 45, pid=7, name=python, Ch 00000008"
  notes: [xid-reported on gpu0]
Xid 13 twice in one spot:
  log: [{line: "NVRM: Xid ({gpu4.xid}): 13, Graphics SM Warp Exception on (GPC 1, TPC 2, SM 0)", times: 2, every_s: 7200}]
  expect: [warn repeated-app-xid on gpu4]
Xid 13 scattered over the chip:
  log:
    - {line: "NVRM: Xid ({gpu4.xid}): 13, Graphics SM Warp Exception on (GPC 1, TPC 2, SM 0)", ago_s: 7200}
    - "NVRM: Xid ({gpu4.xid}): 13, Graphics SM Warp Exception on (GPC 5, TPC 0, SM 0)"
Xid 31 twice on one GPU:
  log: [{line: "NVRM: Xid ({gpu4.xid}): 31, MMU Fault", times: 2, every_s: 7200}]
  expect: [warn repeated-app-xid on gpu4]
Xid 31 days apart: {log: [{line: "NVRM: Xid ({gpu4.xid}): 31, MMU Fault", times: 3, every_s: 200000}]}
Xid 31 spread over GPUs:
  log:
    - {line: "NVRM: Xid ({gpu4.xid}): 31, MMU Fault", times: 2, every_s: 7200}
    - {line: "NVRM: Xid ({gpu5.xid}): 31, MMU Fault", times: 2, every_s: 7200}
Xid made graver by the operator:
  log: ["NVRM: Xid ({gpu3.xid}): 94, Contained: SM (0x1)"]
  vars: {health_xid_classes: {94: reset}}
  expect: [fail ecc-contained on gpu3]
  action: reset
Xid ignored by the operator: {log: ["NVRM: Xid ({gpu3.xid}): 109, Ch 8"], vars: {health_xid_classes: {109: ignore}}}
unreadable log: {files: {dev/kmsg: null}, status: error}
fault beside an unreadable log:
  {files: {dev/kmsg: null}, gpu: {0: {remap_failed: 1}}, expect: [fail row-remap-failed on gpu0]}
