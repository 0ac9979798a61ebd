# Intel Paragon: a 2D mesh, with 16-bit channels and flits. Scaled down to 32 nodes.
# Registered outputs give its 2 cycles a switch.
topology: {kind: mesh, size: [8, 4]}
data_width: 16
router: {register_outputs: true}
