# SGI Origin: a fat hypercube, two nodes a router. Scaled down to 32 nodes. A beat is one transfer
# on its 20-bit channels, so its 160-bit flit is 8 beats. Its 16 cycles a switch are 1 + 15.
topology: {kind: hypercube, size: 16, concentration: 2}
data_width: 20
link: {pipeline: 15}
