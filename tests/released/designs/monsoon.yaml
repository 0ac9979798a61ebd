# MIT Monsoon: a butterfly, with 16-bit channels and flits. Here with 16 nodes on 4x4 switches.
# Registered outputs give its 2 cycles a switch.
topology: {kind: butterfly, size: 16, radix: 4}
data_width: 16
router: {register_outputs: true}
