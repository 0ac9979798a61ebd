topology: {kind: crossbar, size: 3}
broadcast: true
router: {max_packet_length: 4}
