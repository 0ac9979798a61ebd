# Cray T3D: a 3D torus of up to 8x16x8, with 16-bit channels and flits. Scaled down to 4x8x4.
# Registered outputs give its 2 cycles a switch.
topology: {kind: torus, size: [4, 8, 4]}
data_width: 16
router: {register_outputs: true}
