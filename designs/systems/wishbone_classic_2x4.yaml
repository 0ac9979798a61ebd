# A crossbar between 2 managers and 4 subordinates.
topology: {kind: crossbar}
endpoints:
  - {name: cpu, count: 2, protocol: wishbone, role: manager, pipelined: false}
  - {name: ram, count: 4, protocol: wishbone, role: subordinate, base: 0x8000_0000, size: 64KiB, pipelined: false}
