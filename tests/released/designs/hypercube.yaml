# Sixteen nodes, joined where their numbers differ in one bit. A packet corrects the lowest first.
topology: {kind: hypercube, size: 16}
