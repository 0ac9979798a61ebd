# The interconnect of a 3x3 systolic array: each cell sends only to its east and north neighbours.
# Only the listed flows get hardware, so the mesh shrinks to its queues and a few two-way merges.
topology: {kind: mesh, size: [3, 3]}
data_width: 16
flows:
  - {from: 0, to: [1, 3]}
  - {from: 1, to: [2, 4]}
  - {from: 2, to: 5}
  - {from: 3, to: [4, 6]}
  - {from: 4, to: [5, 7]}
  - {from: 5, to: 8}
  - {from: 6, to: 7}
  - {from: 7, to: 8}
