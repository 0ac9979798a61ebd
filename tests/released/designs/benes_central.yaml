# A Benes network of muxes alone, for a fixed shuffle of 16 lanes. `permute` works out its settings.
topology: {kind: benes, size: 16}
router: {switching: circuit, control: central}
