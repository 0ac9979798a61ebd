# Eighteen endpoints under six leaves and three spines. Neighbours on a leaf are one switch apart.
topology: {kind: fat_tree, switch_ports: 6, levels: 2}
