# nCUBE/2: a hypercube. Scaled down to 64 nodes. A beat here is one transfer on its 1-bit
# channels, so its 32-bit flit is 32 beats. Its 40 cycles a switch are one, and 39 on the link.
topology: {kind: hypercube, size: 64}
data_width: 1
link: {pipeline: 39}
