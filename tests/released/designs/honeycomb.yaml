# Two rings of hexagons: 24 nodes, none with more than three neighbours.
topology: {kind: honeycomb, rings: 2}
