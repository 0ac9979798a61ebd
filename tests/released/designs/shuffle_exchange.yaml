# Sixteen nodes, joined where their numbers differ in the last bit or by a rotation.
topology: {kind: shuffle_exchange, size: 16}
