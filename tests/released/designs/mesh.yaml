# Sixteen tiles in a grid. Endpoint x + 4*y is at column x, row y.
# Packets go along x first, then along y.
name: mesh4x4
topology: {kind: mesh, size: [4, 4]}
data_width: 32
