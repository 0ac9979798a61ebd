# Three stages of 2x2 switches. Each stage spends one bit of the destination.
# Its area grows with N log N, and some pairs must share a link.
topology: {kind: omega, size: 8}
