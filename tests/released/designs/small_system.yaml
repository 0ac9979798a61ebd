topology: {kind: crossbar}
endpoints:
  - {name: cpu, protocol: axi4_lite, role: manager}
  - {name: uart, protocol: apb, role: subordinate, base: 0x1000, size: 64, clock: slow}
