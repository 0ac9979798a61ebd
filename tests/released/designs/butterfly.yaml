# Two stages of 4x4 switches. A higher radix gives fewer stages and less blocking.
topology: {kind: butterfly, size: 16, radix: 4}
router: {buffer_depth: 4}
