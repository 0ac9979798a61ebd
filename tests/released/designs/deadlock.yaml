topology: {kind: ring, size: 4, one_way: true}
router: {virtual_channels: 1}
allow_deadlock: true
