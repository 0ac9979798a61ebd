topology: {kind: ring, size: 3}
ports: named
