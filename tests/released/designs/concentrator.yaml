# Eight sources share two workers: each packet goes to whichever is idle.
topology: {kind: concentrator, size: [8, 2]}
