topology: {kind: line, size: 3}
endpoints:
  - {name: camera, data_width: 8, clock: pixel}
  - {name: screen, data_width: 64, at: 2}
