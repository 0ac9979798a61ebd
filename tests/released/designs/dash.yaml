# Stanford DASH: a torus, with 16-bit channels and flits. Here with 16 nodes.
# Registered outputs give its 2 cycles a switch.
topology: {kind: torus, size: [4, 4]}
data_width: 16
router: {register_outputs: true}
