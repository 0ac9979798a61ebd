# A 6x6 mesh whose rows and columns are closed into rings, which halves the longest path.
# The wrap-around links are long wires, so each link has a register stage.
topology: {kind: torus, size: [6, 6]}
link: {pipeline: 1}
