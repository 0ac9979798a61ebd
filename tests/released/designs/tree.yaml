# Eight endpoints at the leaves of a binary tree: few links, and a bottleneck at the root.
topology: {kind: tree, arity: 2, levels: 4, leaves_only: true}
