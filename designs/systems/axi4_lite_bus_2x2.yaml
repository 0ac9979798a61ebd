# A shared bus between 2 managers and 2 subordinates.
topology: {kind: bus}
endpoints:
  - {name: cpu, count: 2, protocol: axi4_lite, role: manager}
  - {name: ram, count: 2, protocol: axi4_lite, role: subordinate, base: 0x8000_0000, size: 64KiB}
