# MIT J-Machine: a 3D mesh, with 8-bit channels and flits. Scaled down to 64 nodes.
# Registered outputs give its 2 cycles a switch.
topology: {kind: mesh, size: [4, 4, 4]}
data_width: 8
router: {register_outputs: true}
