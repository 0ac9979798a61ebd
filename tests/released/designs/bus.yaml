# Eight endpoints on two shared buses: at most two beats move in a cycle.
topology: {kind: bus, size: 8, buses: 2}
