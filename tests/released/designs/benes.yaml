# Two baseline networks back to back, which gives four paths between each pair.
topology: {kind: benes, size: 8}
