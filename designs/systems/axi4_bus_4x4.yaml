# A shared bus between 4 managers and 4 subordinates.
topology: {kind: bus}
endpoints:
  - {name: cpu, count: 4, protocol: axi4, role: manager}
  - {name: ram, count: 4, protocol: axi4, role: subordinate, base: 0x8000_0000, size: 64KiB, id_width: 6}
