# Eight nodes in a ring. Packets take the shorter way round, and change to a second virtual
# channel where the ring closes. Only the links that need that channel get it.
topology: {kind: ring, size: 8}
