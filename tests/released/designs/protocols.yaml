topology: {kind: crossbar}
address_width: 40
reset: {active: low}
endpoints:
  - {name: dma, protocol: axi4, role: manager, id_width: 2, data_width: 64}
  - {name: cpu, protocol: wishbone, role: manager}
  - {name: jtag, protocol: wishbone, role: manager, pipelined: false, data_width: 8, clock: slow}
  - {name: ram, protocol: wishbone, role: subordinate, base: 0, size: 4KiB, in_flight: 4}
  - {name: rom, protocol: wishbone, role: subordinate, base: 0x1000, size: 4KiB, pipelined: false}
  - {name: gpio, protocol: apb, role: subordinate, base: 0x2000, size: 64, data_width: 16}
  - {name: link, count: 2}
