topology: {kind: benes, size: 4}
sideband: {keep: true}
reset: {active: low}
router: {switching: circuit, control: central}
