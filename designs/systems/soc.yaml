# Four cores, two memories and a few peripherals on a mesh, in three clocks and four protocols.
topology: {kind: mesh, size: [3, 3]}
endpoints:
  - {name: cpu, count: 4, protocol: axi4, role: manager}
  - {name: sram, protocol: axi4, role: subordinate, base: 0, size: 0x4800, id_width: 6}
  - {name: dram, protocol: axi4, role: subordinate, base: 0x8000_0000, size: 2GiB, id_width: 6, clock: memory}
  - {name: timer, protocol: axi4_lite, role: subordinate, base: 0x1000_0000, size: 64}
  - {name: uart, protocol: apb, role: subordinate, base: 0x1000_0040, size: 64, clock: slow}
  - {name: spi, protocol: wishbone, role: subordinate, base: 0x1000_1000, size: 4KiB, data_width: 8}
