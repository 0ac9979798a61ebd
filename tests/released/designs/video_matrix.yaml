# Any of 6 video sources on any of 4 screens, one source on several if need be. tuser marks a frame.
topology: {kind: crossbar, size: [6, 4]}
data_width: 24
sideband: {user_width: 1}
router: {switching: circuit, control: central, register_outputs: true}
