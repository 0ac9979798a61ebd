# A crossbar between 1 manager and 8 subordinates.
topology: {kind: crossbar}
endpoints:
  - {name: cpu, protocol: axi4_lite, role: manager}
  - {name: ram, count: 8, protocol: axi4_lite, role: subordinate, base: 0x8000_0000, size: 64KiB}
