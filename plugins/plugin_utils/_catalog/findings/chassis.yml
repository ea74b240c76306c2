---
Fans, power supplies and sensors:
  fan-failed:
    causes: [hw-thermal-slowdown, sw-thermal-slowdown, gpu-hot, hbm-hot, thermal-outlier, gemm-slow, hbm-slow,
      clock-stuck-low, training-slow, rank-straggler, nccl-slow@nccl, cpu-throttled, burnin-heating]
    severity: fail
    action: rma
    summary: "the fan {how}"
    next_steps: ["Have the fan replaced, unless it runs again once it is reseated."]
    seen_as: The BMC reports it as stopped, too slow or failed.
    not_flagged: An empty bay, and a fan that has never had a reading.
    cases:
      warn: {severity: warn}
      unnamed: &some-fan
        action: investigate
        summary: "the cooling {how}"
        next_steps: ["Find the fan by its fault light or in the BMC's web page, and reseat or replace it."]
      unnamed_warn: {<<: *some-fan, severity: warn}
  psu-failed:
    causes: [power-brake, gemm-slow, hbm-slow, clock-stuck-low, thermal-outlier, training-slow, rank-straggler,
      nccl-slow@nccl]
    severity: fail
    action: rma
    summary: "the power supply {how}"
    next_steps: ["Reseat the supply, and replace it if it stays so."]
    seen_as: The BMC reports it as failed, or without input.
    not_flagged: An empty bay, a cold spare, and a loss of input at a power cycle.
    cases:
      warn: {severity: warn}
      no_input:
        action: reseat
        summary: the power supply has no input
        next_steps: &feed ["Check its cord, its outlet on the PDU, and that feed's breaker."]
      lost_input: &lost-input
        action: reseat
        summary: "the power supply lost its input {how}"
        next_steps: *feed
      lost_input_warn: {<<: *lost-input, severity: warn}
      unnamed: &some-supply
        action: investigate
        summary: "the power system {how}"
        next_steps: ["Find the supply by its light or in the BMC's web page, and check it and its feed."]
      unnamed_warn: {<<: *some-supply, severity: warn}
  redundancy-lost:
    severity: warn
    action: investigate
    summary: "the {what} have lost their redundancy"
    next_steps: ["Find the one that is missing or off. The next failure takes the server down."]
    seen_as: The BMC reports it for the fans or the power supplies.
    cases:
      logged:
        summary: "the {what} lost their redundancy {how}"
        next_steps: ["Find the one that dropped out in the BMC's event log, and check its seating and its cable."]
  sensor-critical:
    severity: fail
    action: investigate
    summary: "the sensor {how}"
    next_steps: ["Read the BMC's event log, and check the part that the sensor belongs to."]
    seen_as: A temperature, voltage or current is beyond its critical threshold. Beyond its warning threshold, it warns.
    cases: {warn: {severity: warn}}
  bmc-fault:
    severity: fail
    action: investigate
    summary: "the BMC {how}"
    next_steps:
      - Read `ipmitool sel elist` and the BMC's web page to find the part, and have it checked.
      - After a repair, save the log and clear it, so that its old entries count no more.
    seen_as: >-
      A sensor shows a fault of a CPU, a DIMM, a bus or a drive, or a leak. Or the event log has one that is new since
      the last run or under load. One that recurs warns.
    not_flagged: Old entries, a few corrected errors, and an opened cover.
    cases: {warn: {severity: warn}}
