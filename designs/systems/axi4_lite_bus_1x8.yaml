# A shared bus between a manager and 8 subordinates.
topology: {kind: bus}
endpoints:
  - {name: cpu, protocol: axi4_lite, role: manager}
  - {name: ram, count: 8, protocol: axi4_lite, role: subordinate, base: 0x8000_0000, size: 64KiB}
